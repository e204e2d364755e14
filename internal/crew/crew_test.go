package crew

import (
	"testing"
	"time"
)

func TestEveryRowIsDoneOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		c := New(threads)
		for round := range 2000 {
			if round%200 == 0 {
				time.Sleep(3 * patience) // so that the workers have to be woken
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
