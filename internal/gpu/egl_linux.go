//go:build cgo

package gpu

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/go-gl/gl/v4.3-core/gl"
)

// Values from the Khronos EGL registry.
const (
	eglNone                = 0x3038
	eglMajorVersion        = 0x3098
	eglOpenGLAPI           = 0x30A2
	eglMinorVersion        = 0x30FB
	eglProfileMask         = 0x30FD
	eglCoreProfile         = 1
	eglPlatformDevice      = 0x313F
	eglResetStrategy       = 0x31BD
	eglLoseContextOnReset  = 0x31BF
	eglPlatformSurfaceless = 0x31DD
)

// egl is libEGL, loaded at run time so that a machine without it still has the CPU back end.
type egl struct {
	procAddress     func(name string) unsafe.Pointer
	initialize      func(display uintptr, major, minor *int32) uint32
	bindAPI         func(api uint32) uint32
	createContext   func(display, config, share uintptr, attributes *int32) uintptr
	destroyContext  func(display, context uintptr) uint32
	makeCurrent     func(display, draw, read, context uintptr) uint32
	releaseThread   func() uint32
	platformDisplay func(platform uint32, native uintptr, attributes *int32) uintptr
	queryDevices    func(capacity int32, devices *uintptr, count *int32) uint32
}

var loadSystem = sync.OnceValues(func() (system, error) {
	library, err := purego.Dlopen("libEGL.so.1", purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, errors.New("libEGL.so.1 is missing; install libegl1 and a graphics driver")
	}
	e := &egl{}
	for name, function := range map[string]any{
		"eglGetProcAddress": &e.procAddress, "eglInitialize": &e.initialize, "eglBindAPI": &e.bindAPI,
		"eglCreateContext": &e.createContext, "eglDestroyContext": &e.destroyContext,
		"eglMakeCurrent": &e.makeCurrent, "eglReleaseThread": &e.releaseThread,
	} {
		purego.RegisterLibFunc(function, library, name)
	}
	for name, function := range map[string]any{
		"eglGetPlatformDisplayEXT": &e.platformDisplay, "eglQueryDevicesEXT": &e.queryDevices,
	} {
		if address := e.procAddress(name); address != nil {
			purego.RegisterFunc(function, uintptr(address))
		}
	}
	if e.platformDisplay == nil || gl.InitWithProcAddrFunc(e.procAddress) != nil {
		return nil, errNoDriver
	}
	return e.bestDisplay()
})

// bestDisplay returns the first hardware display that offers OpenGL 4.3, or else a software one.
func (e *egl) bestDisplay() (system, error) {
	var handles []uintptr
	var devices [16]uintptr
	var count int32
	if e.queryDevices != nil && e.queryDevices(int32(len(devices)), &devices[0], &count) != 0 {
		for _, device := range devices[:count] {
			handles = append(handles, e.platformDisplay(eglPlatformDevice, device, nil))
		}
	}
	handles = append(handles, e.platformDisplay(eglPlatformSurfaceless, 0, nil))
	var software system
	for _, handle := range handles {
		if handle == 0 || e.initialize(handle, nil, nil) == 0 {
			continue
		}
		display := eglDisplay{e, handle}
		context, err := openContext(display)
		if err != nil {
			continue
		}
		context.Close()
		if !IsSoftware(context.name) {
			return display, nil
		}
		if software == nil {
			software = display
		}
	}
	if software == nil {
		return nil, errNoDriver
	}
	return software, nil
}

// eglDisplay is never terminated: that would end the contexts of other threads too.
type eglDisplay struct {
	egl    *egl
	handle uintptr
}

func (d eglDisplay) create(robust bool) uintptr {
	if d.egl.bindAPI(eglOpenGLAPI) == 0 {
		return 0
	}
	attributes := []int32{eglMajorVersion, 4, eglMinorVersion, 3, eglProfileMask, eglCoreProfile}
	if robust {
		attributes = append(attributes, eglResetStrategy, eglLoseContextOnReset)
	}
	return d.egl.createContext(d.handle, 0, 0, &append(attributes, eglNone)[0])
}

func (d eglDisplay) makeCurrent(context uintptr) bool {
	return d.egl.makeCurrent(d.handle, 0, 0, context) != 0
}

func (d eglDisplay) destroy(context uintptr) {
	if context != 0 {
		d.makeCurrent(0)
		d.egl.destroyContext(d.handle, context)
	}
	d.egl.releaseThread()
}
