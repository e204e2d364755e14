//go:build cgo

package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"
	"golang.org/x/sys/windows"

	"github.com/gully/gully/internal/crash"
)

// Values from the Khronos OpenGL registry, and from Windows's headers.
const (
	wglMajorVersion       = 0x2091
	wglMinorVersion       = 0x2092
	wglLoseContextOnReset = 0x8252
	wglResetStrategy      = 0x8256
	wglProfileMask        = 0x9126
	wglCoreProfile        = 1

	classOwnDC         = 0x20
	windowClipped      = 0x06000000 // WS_CLIPSIBLINGS and WS_CLIPCHILDREN, which a pixel format needs
	pixelDoubleBuffer  = 0x01
	pixelDrawToWindow  = 0x04
	pixelSupportOpenGL = 0x20
)

var (
	user32 = windows.NewLazySystemDLL("user32.dll")
	gdi32  = windows.NewLazySystemDLL("gdi32.dll")
	// The program is linked to this one, so it is loaded already: the system's, or Mesa's from beside the program.
	opengl32 = windows.NewLazyDLL("opengl32.dll")

	registerClass     = user32.NewProc("RegisterClassW")
	createWindow      = user32.NewProc("CreateWindowExW")
	defaultProcedure  = user32.NewProc("DefWindowProcW")
	getDC             = user32.NewProc("GetDC")
	getMessage        = user32.NewProc("GetMessageW")
	dispatchMessage   = user32.NewProc("DispatchMessageW")
	choosePixelFormat = gdi32.NewProc("ChoosePixelFormat")
	setPixelFormat    = gdi32.NewProc("SetPixelFormat")
	wglCreateContext  = opengl32.NewProc("wglCreateContext")
	wglDeleteContext  = opengl32.NewProc("wglDeleteContext")
	wglMakeCurrent    = opengl32.NewProc("wglMakeCurrent")
	wglGetProcAddress = opengl32.NewProc("wglGetProcAddress")
)

// wgl makes contexts on hidden windows, as Windows has none without. Nothing is drawn to them.
// Each context has a window to itself, as a device context may serve only one thread at a time.
type wgl struct {
	instance      windows.Handle
	class         *uint16
	createContext uintptr // wglCreateContextAttribsARB

	mutex    sync.Mutex
	surfaces map[uintptr]uintptr // the device context of each OpenGL context
	idle     []uintptr           // device contexts that are free to be used again
}

// searchAdapters finds one at most: Windows decides which GPU a program's OpenGL runs on.
func searchAdapters() ([]Adapter, error) {
	w := &wgl{class: windows.StringToUTF16Ptr("GullyOpenGL"), surfaces: map[uintptr]uintptr{}}
	var surface uintptr
	err := w.registerClass()
	if err == nil {
		surface, err = w.takeSurface()
	}
	if errors.Is(err, errNoDriver) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("OpenGL needs a hidden window, which Windows refused (%w); run Gully on a desktop", err)
	}
	if !w.loadFunctions(surface) {
		return nil, errNoDriver
	}
	adapter, works := probe(w)
	if !works {
		return nil, errRefused
	}
	return []Adapter{adapter}, nil
}

func (w *wgl) registerClass() error {
	if err := windows.GetModuleHandleEx(0, nil, &w.instance); err != nil {
		return err
	}
	class := struct { // WNDCLASSW
		style     uint32
		procedure uintptr
		_         [2]int32
		instance  windows.Handle
		_         [4]uintptr
		name      *uint16
	}{style: classOwnDC, procedure: defaultProcedure.Addr(), instance: w.instance, name: w.class}
	if atom, _, err := registerClass.Call(uintptr(unsafe.Pointer(&class))); uint16(atom) == 0 {
		return err
	}
	return nil
}

// takeSurface returns a device context that no other thread has.
func (w *wgl) takeSurface() (surface uintptr, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if last := len(w.idle) - 1; last >= 0 {
		surface = w.idle[last]
		w.idle = w.idle[:last]
		return surface, nil
	}
	opened := make(chan error)
	go func() {
		defer crash.Guard()
		runtime.LockOSThread() // a window ends with its thread
		var failure error
		surface, failure = w.openWindow()
		opened <- failure
		if failure == nil {
			answerMessages()
		}
	}()
	if err := <-opened; err != nil {
		return 0, err
	}
	return surface, nil
}

// openWindow returns the device context of a new window, ready for OpenGL.
func (w *wgl) openWindow() (surface uintptr, err error) {
	window, _, err := createWindow.Call(0, uintptr(unsafe.Pointer(w.class)), 0, windowClipped,
		0, 0, 1, 1, 0, 0, uintptr(w.instance), 0)
	if window == 0 {
		return 0, err
	}
	if surface, _, err = getDC.Call(window); surface == 0 {
		return 0, err
	}
	pixels := struct { // PIXELFORMATDESCRIPTOR
		size, version    uint16
		flags            uint32
		kind, colourBits uint8
		_                [30]uint8
	}{size: 40, version: 1, flags: pixelDrawToWindow | pixelSupportOpenGL | pixelDoubleBuffer, colourBits: 24}
	format, _, _ := choosePixelFormat.Call(surface, uintptr(unsafe.Pointer(&pixels)))
	if set, _, _ := setPixelFormat.Call(surface, format, uintptr(unsafe.Pointer(&pixels))); int32(set) == 0 {
		return 0, errNoDriver
	}
	return surface, nil
}

// assign gives a device context to an OpenGL context, or back to the idle ones if that is 0.
func (w *wgl) assign(surface, context uintptr) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if context == 0 {
		w.idle = append(w.idle, surface)
	} else {
		w.surfaces[context] = surface
	}
}

// answerMessages runs until the program ends. A window that does not answer hangs any program that broadcasts.
func answerMessages() {
	var message [6]uint64 // MSG
	for {
		if got, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(got) > 0 {
			_, _, _ = dispatchMessage.Call(uintptr(unsafe.Pointer(&message)))
		}
	}
}

// loadFunctions needs current contexts: a legacy one to find wglCreateContextAttribsARB, and a 4.3 one for the rest.
func (w *wgl) loadFunctions(surface uintptr) bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	old, _, _ := wglCreateContext.Call(surface)
	w.assign(surface, old)
	defer w.destroy(old)
	if old == 0 || !w.makeCurrent(old) {
		return false
	}
	name := []byte("wglCreateContextAttribsARB\x00")
	if w.createContext, _, _ = wglGetProcAddress.Call(uintptr(unsafe.Pointer(&name[0]))); w.createContext == 0 {
		return false
	}
	modern := w.create(false)
	defer w.destroy(modern)
	return modern != 0 && w.makeCurrent(modern) && gl.Init() == nil
}

func (w *wgl) create(robust bool) uintptr {
	attributes := []int32{wglMajorVersion, 4, wglMinorVersion, 3, wglProfileMask, wglCoreProfile}
	if robust {
		attributes = append(attributes, wglResetStrategy, wglLoseContextOnReset)
	}
	attributes = append(attributes, 0)
	surface, err := w.takeSurface()
	if err != nil {
		return 0
	}
	context, _, _ := syscall.SyscallN(w.createContext, surface, 0, uintptr(unsafe.Pointer(&attributes[0])))
	w.assign(surface, context)
	return context
}

func (w *wgl) makeCurrent(context uintptr) bool {
	w.mutex.Lock()
	surface := w.surfaces[context]
	w.mutex.Unlock()
	made, _, _ := wglMakeCurrent.Call(surface, context)
	return int32(made) != 0
}

func (w *wgl) destroy(context uintptr) {
	if context == 0 {
		return
	}
	w.mutex.Lock()
	surface := w.surfaces[context]
	delete(w.surfaces, context) // before the driver can hand the number out again
	w.mutex.Unlock()
	_, _, _ = wglMakeCurrent.Call(surface, 0)
	_, _, _ = wglDeleteContext.Call(context)
	w.assign(surface, 0)
}
