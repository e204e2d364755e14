//go:build (linux || windows) && cgo

package gpu

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/crash"
)

var (
	errNoDriver = errors.New("no graphics driver offers OpenGL 4.3; install or update one")
	errRefused  = errors.New("the graphics driver refused an OpenGL 4.3 context; update it")
)

const glTotalMemory = 0x9048 // in KiB, from GL_NVX_gpu_memory_info

// Adapters lists the machine's devices, from the best. Without an error there is at least one.
// The search runs on a new goroutine, as the caller's thread may hold a context already.
var Adapters = sync.OnceValues(func() (all []Adapter, err error) {
	if err := CheckAddresses(0); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer crash.Guard()
		all, err = searchAdapters()
	}()
	<-done
	if err == nil && len(all) == 0 {
		err = errNoDriver
	}
	return rank(all, os.Getenv("DRI_PRIME")), err
})

// probe reports whether a device offers OpenGL 4.3, and what its driver says of it.
func probe(p platform) (adapter Adapter, works bool) {
	context, err := openContext(p)
	if err != nil {
		return adapter, false
	}
	defer context.Close()
	adapter = Adapter{Name: context.name, platform: p}
	adapter.Driver = gl.GoStr(gl.GetString(gl.VENDOR)) + ", OpenGL " + gl.GoStr(gl.GetString(gl.VERSION))
	if hasExtension("GL_NVX_gpu_memory_info") {
		adapter.bytes = getInteger(glTotalMemory) << 10
	}
	return adapter, true
}

// Context is an OpenGL 4.3 core context that draws to no screen, current on its goroutine's thread.
type Context struct {
	platform platform
	handle   uintptr
	name     string
	robust   bool // whether the driver tells of a reset
}

// NewContext opens a context on the best device. On Linux it needs no display server.
// A goroutine can hold one context at a time.
func NewContext() (*Context, error) {
	adapter, err := findAdapter("")
	if err != nil {
		return nil, err
	}
	return openContext(adapter.platform)
}

func openContext(p platform) (*Context, error) {
	if err := checkAddresses(contextBytes); err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	contexts.Add(1)
	// After a reset, a context that has not asked to be told may give wrong results, or end the program.
	c := &Context{platform: p, handle: p.create(true)}
	c.robust = c.handle != 0
	if !c.robust {
		c.handle = p.create(false)
	}
	if c.handle == 0 || !p.makeCurrent(c.handle) {
		c.Close()
		return nil, errRefused
	}
	c.name = gl.GoStr(gl.GetString(gl.RENDERER))
	c.robust = c.robust && hasExtension("GL_ARB_robustness")
	return c, nil
}

func hasExtension(name string) bool {
	for i := range getInteger(gl.NUM_EXTENSIONS) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))) == name {
			return true
		}
	}
	return false
}

func getInteger(name uint32) (value int64) {
	gl.GetInteger64v(name, &value)
	return value
}

// Name is the driver's name for the hardware.
func (c *Context) Name() string { return c.name }

// Check reports a failure of any OpenGL call since the last check.
func (c *Context) Check() error {
	switch code := gl.GetError(); {
	case code == gl.CONTEXT_LOST || c.robust && gl.GetGraphicsResetStatusARB() != gl.NO_ERROR:
		return fmt.Errorf("%s was reset by its driver", c.name)
	case code == gl.NO_ERROR:
		return nil
	case code == gl.OUT_OF_MEMORY:
		return fmt.Errorf("%s is out of memory", c.name)
	default:
		return fmt.Errorf("%s reported OpenGL error %#x", c.name, code)
	}
}

// Close frees the context with all that was made in it, and unlocks the goroutine.
func (c *Context) Close() {
	c.platform.destroy(c.handle)
	contexts.Add(-1)
	runtime.UnlockOSThread()
}
