package pool

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryRowIsDoneOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		c := New(threads)
		for round := range 2000 {
			if round%200 == 0 {
				time.Sleep(3 * spinTime) // so that the workers have to be woken
			}
			visits := make([]int, 1+round%23)
			c.Rows(len(visits), 1<<(round%24), func(_, from, to int) {
				for row := from; row < to; row++ {
					visits[row]++
				}
			})
			for row, count := range visits {
				if count != 1 {
					t.Fatalf("%d threads, round %d: row %d was done %d times", threads, round, row, count)
				}
			}
		}
		c.Close()
	}
}

func TestEveryItemIsDoneOnceAndNoPartRunsTwiceAtOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		c := New(threads)
		for round := range 300 {
			visits, busy := make([]int, round%40), make([]atomic.Bool, threads)
			c.Each(len(visits), func(part, item int) {
				if busy[part].Swap(true) {
					t.Errorf("part %d is on two threads", part)
				}
				visits[item]++
				busy[part].Store(false)
			})
			for item, count := range visits {
				if count != 1 {
					t.Fatalf("%d threads, round %d: item %d was done %d times", threads, round, item, count)
				}
			}
		}
		c.Close()
	}
}

func TestAPoolClosesAfterItsCallerHasPanicked(t *testing.T) {
	c, begun := New(2), make(chan struct{})
	defer func() {
		if cause := recover(); cause != "the fault" {
			t.Errorf("the panic is %v", cause)
		}
	}()
	defer c.Close()
	c.Run(2, func(part int) {
		if part == 0 {
			<-begun
			panic("the fault")
		}
		close(begun)
	})
}

func TestAnErrandIsDoneOnceBesideOtherJobs(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		c := New(threads)
		for round := range 100 {
			first, second := make([]int, 3*round), make([]int, round)
			older := c.Later(len(first), func(item int) { first[item]++ })
			c.Each(round%5, func(int, int) { time.Sleep(spinTime / 10) })
			newer := c.Later(len(second), func(item int) { second[item]++ })
			older.Finish()
			newer.Finish()
			older.Finish()
			for item, count := range append(first, second...) {
				if count != 1 {
					t.Fatalf("%d threads, round %d: item %d was done %d times", threads, round, item, count)
				}
			}
		}
		c.Close()
	}
}

func TestAnIdleWorkerRunsAnErrandUnasked(t *testing.T) {
	c := New(2)
	defer c.Close()
	time.Sleep(3 * spinTime) // so that it has to be woken
	done := make(chan struct{})
	c.Later(1, func(int) { close(done) })
	<-done
}
