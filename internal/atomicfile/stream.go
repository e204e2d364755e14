package atomicfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// waitTimeout is how long to wait for another program to open a pipe, or to release a folder's lock.
var waitTimeout = 5 * time.Second

// retry tries until that succeeds, waitTimeout runs out or ctx ends.
func retry(ctx context.Context, try func() (done bool)) {
	for start := time.Now(); !try() && time.Since(start) < waitTimeout && ctx.Err() == nil; {
		time.Sleep(5 * time.Millisecond)
	}
}

// standardStream returns the standard output or error, if the target is a link to it, as /dev/stdout is.
// The shell may have pointed that at a file, which must keep what it has.
func (t target) standardStream() *os.File {
	if link, err := os.Lstat(t.path); err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return nil
	}
	for _, file := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := file.Stat(); err == nil && os.SameFile(info, t.old) {
			return file
		}
	}
	return nil
}

// writeStream can be cancelled even while a pipe has no reader, or its reader has stalled.
func (t target) writeStream(ctx context.Context, fill func(w io.Writer) error) (err error) {
	flags := os.O_WRONLY
	if t.old.Mode()&fs.ModeNamedPipe != 0 {
		flags |= syscall.O_NONBLOCK
	} else if file := t.standardStream(); file != nil {
		return fill(Stoppable(ctx, file))
	}
	var file *os.File
	retry(ctx, func() bool {
		if file, err = os.OpenFile(t.path, flags, 0); errors.Is(err, syscall.ENXIO) && flags&syscall.O_NONBLOCK != 0 {
			err = syscall.EPIPE
			return false
		}
		return true
	})
	if err == nil {
		defer context.AfterFunc(ctx, func() { _ = file.SetWriteDeadline(time.Now()) })()
		err = cmp.Or(fill(Stoppable(ctx, file)), file.Close())
	}
	return cmp.Or(ctx.Err(), err)
}

// Stoppable returns a writer that fails once ctx has ended, which stops any encoder.
func Stoppable(ctx context.Context, w io.Writer) io.Writer { return stoppable{ctx, w} }

type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(data)
}
