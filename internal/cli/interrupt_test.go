package cli

import (
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
)

// listener hears each of a command's messages, on the goroutine that has come that far.
type listener func(message string)

func (l listener) Write(message []byte) (int, error) {
	l(string(message))
	return len(message), nil
}

// A message that is never taken stands for work on a huge map, which cannot hear an interrupt.
func TestAnInterruptDoesNotWaitForWorkThatCannotHearIt(t *testing.T) {
	inScratch(t)
	gully(t, "erode "+plainRun+"-o a.gully")
	amend("a.gully", func(p *project.Project) { p.Exact = false })
	before := tree(".")
	const film = " --frames f --gif o.gif --frame-count 2"
	var runs sync.WaitGroup
	for _, c := range []struct{ line, message string }{
		{"erode in.png -o o.png", "recorded"},
		{"erode in.png -o o.png" + film, "recorded"},
		{"erode in.png -o o.png" + film + quick, "eroded"},
		{"erode a.gully --size 64 -o o.gully", "eroded"},
		{"convert in.png -o o.png", "recorded"},
		{"convert in.png -o o.gully", "recorded"},
		{"convert a.gully -o o.png", "recomputed"},
		{"render in.png -o o.png", "recorded"},
		{"render a.gully --erode -o o.png", "eroded"},
		{"info a.gully", "recomputed"},
	} {
		runs.Go(func() {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			status := run(ctx, split(c.line), io.Discard, listener(func(message string) {
				if strings.Contains(message, c.message) {
					interrupt()
					select {}
				}
			}), nil)
			if status != statusInterrupted {
				t.Errorf("%s ends with %d", c.line, status)
			}
		})
	}
	runs.Wait()
	if changes(".", before) != nil {
		t.Errorf("they left %v", changes(".", before))
	}
}

func TestAnInterruptAtAnyPointLeavesOnlyWhatWasAnnounced(t *testing.T) {
	inScratch(t)
	gully(t, "erode "+plainRun+"-o a.gully")
	for _, line := range []string{
		"erode " + plainRun + "-o out/o.png --maps wear --relief out/r.png --frames out/f --gif out/o.gif --frame-count 2",
		"erode a.gully --size 64 -o out/o.gully --relief out/r.png",
		"convert in.png -o out/o.png --maps slope",
		"render in.png -o out/r.png",
	} {
		for stopAt, status := int32(0), statusInterrupted; status == statusInterrupted; stopAt++ {
			testbed.Must(0, os.RemoveAll("out"))
			testbed.Must(0, os.Mkdir("out", 0o700))
			before := tree("out")
			ctx, interrupt := context.WithCancel(t.Context())
			if stopAt == 0 {
				interrupt()
			}
			var log strings.Builder
			var count atomic.Int32
			status = run(ctx, split(line), io.Discard, listener(func(message string) {
				log.WriteString(message)
				if count.Add(1) == stopAt {
					interrupt()
				}
			}), nil)
			interrupt()
			for _, path := range changes("out", before) {
				if path, _, _ = strings.Cut(path, "/height_"); !strings.Contains(log.String(), "wrote "+strings.Split(path, "/relief_")[0]+":") {
					t.Errorf("%s left %s after %s", line, path, &log)
				}
			}
			if status != statusInterrupted && (status != statusDone || stopAt < 2) {
				t.Errorf("%s, interrupted at message %d, ends with %d: %s", line, stopAt, status, &log)
			}
		}
	}
}
