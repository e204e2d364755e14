//go:build cgo

package gpu

import (
	"errors"
	"os"
	"slices"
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
	eglDeviceFile          = 0x3233
	eglRenderNodeFile      = 0x3377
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
	deviceString    func(device uintptr, name int32) string
}

func searchAdapters() ([]Adapter, error) {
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
		"eglQueryDeviceStringEXT": &e.deviceString,
	} {
		if address := e.procAddress(name); address != nil {
			purego.RegisterFunc(function, uintptr(address))
		}
	}
	if e.platformDisplay == nil || gl.InitWithProcAddrFunc(e.procAddress) != nil {
		return nil, errNoDriver
	}
	return e.adapters(), nil
}

// adapters lists the devices in the drivers' order.
func (e *egl) adapters() (found []Adapter) {
	var devices [32]uintptr
	var count int32
	if e.queryDevices == nil || e.queryDevices(int32(len(devices)), &devices[0], &count) == 0 {
		count = 0
	}
	for _, device := range devices[:count] {
		bus := e.busOf(device)
		// Two drivers may list one card.
		isSame := func(a Adapter) bool { return a.bus.address == bus.address && !IsSoftware(a.Name) }
		if bus.address != "" && slices.ContainsFunc(found, isSame) {
			continue
		}
		if adapter, works := e.probe(eglPlatformDevice, device); works {
			adapter.bus = bus
			found = append(found, adapter)
		}
	}
	if slices.ContainsFunc(found, func(a Adapter) bool { return !IsSoftware(a.Name) }) {
		return found
	}
	// Some drivers are reached only through the default display.
	if adapter, works := e.probe(eglPlatformSurfaceless, 0); works && (found == nil || !IsSoftware(adapter.Name)) {
		found = append(found, adapter)
	}
	return found
}

func (e *egl) probe(platform uint32, device uintptr) (adapter Adapter, works bool) {
	handle := e.platformDisplay(platform, device, nil)
	if handle == 0 || e.initialize(handle, nil, nil) == 0 {
		return adapter, false
	}
	return probe(eglDisplay{e, handle})
}

func (e *egl) busOf(device uintptr) busInfo {
	if e.deviceString != nil {
		for _, name := range []int32{eglDeviceFile, eglRenderNodeFile} {
			if file := e.deviceString(device, name); file != "" {
				return readBus(os.DirFS("/sys"), file)
			}
		}
	}
	return busInfo{}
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
