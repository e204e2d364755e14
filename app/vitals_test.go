package app

import (
	"fmt"
	"image"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"github.com/ebitengine/purego"
	"github.com/go-gl/gl/v2.1/gl"

	"github.com/gully/gully/app/internal/menu"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// reach is what a hand can get at.
type reach struct {
	Size    image.Point
	Targets []image.Rectangle // of the widgets on top that take clicks or drags
	Ground  image.Rectangle
	Kinds   []image.Rectangle // the buttons that add objects, once the Layout panel has been shown
	Keys    []string          // of all actions but Quit
	Overlay bool
	Focus   string // the type of the widget that has it
	Asking  bool   // whether the system's file dialog is open
	Idle    bool   // whether all work is over
}

func reachOf(e *editor) (r reach) {
	canvas := e.window.Canvas()
	place := func(object fyne.CanvasObject) image.Rectangle {
		at, size := fyne.CurrentApp().Driver().AbsolutePositionForObject(object), object.Size()
		return image.Rect(int(at.X), int(at.Y), int(at.X+size.Width), int(at.Y+size.Height))
	}
	var walk func(object fyne.CanvasObject, within image.Rectangle)
	walk = func(object fyne.CanvasObject, within image.Rectangle) {
		if !object.Visible() {
			return
		}
		switch object.(type) {
		case *container.Scroll:
			within = within.Intersect(place(object))
		case fyne.Tappable, fyne.Draggable:
			if seen := within.Intersect(place(object)); !seen.Empty() {
				r.Targets = append(r.Targets, seen)
			}
		}
		var children []fyne.CanvasObject
		switch parent := object.(type) {
		case *fyne.Container:
			children = parent.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(parent).Objects()
		}
		for _, child := range children {
			walk(child, within)
		}
	}
	top := canvas.Overlays().Top()
	if r.Overlay = top != nil; !r.Overlay {
		top = canvas.Content()
	}
	r.Size = image.Pt(int(canvas.Size().Width), int(canvas.Size().Height))
	r.Ground = place(e.viewport)
	for _, kind := range sim.ObjectKinds() {
		r.Kinds = append(r.Kinds, place(e.layout.Kinds[kind.Kind]))
	}
	r.Asking = e.files.IsOpen
	r.Focus = fmt.Sprintf("%T", canvas.Focused())
	walk(top, image.Rectangle{Max: r.Size})
	for _, t := range e.menus() {
		for _, a := range menu.Shortcuts(t.Actions) {
			if a.Keys != "" && a.Label != "Quit" {
				r.Keys = append(r.Keys, a.Keys)
			}
		}
	}
	state, settled := e.doc.Settled()
	_, filming := e.doc.Filming()
	_, exporting := e.doc.Exporting()
	r.Idle = settled && !state.Running && !state.Recomputing && state.Building == nil && !filming && !exporting &&
		!e.importer.IsBusy()
	return r
}

// halt gives up all work, as no key does, and goes back to the test's back end.
func halt(e *editor) {
	e.doc.Pause()
	e.doc.StopRecording()
	e.doc.CancelBuild()
	e.doc.CancelFilm()
	e.doc.CancelExport()
	e.doc.Compare(document.Nothing)
	if backend := os.Getenv("GULLY_TEST_EDITOR"); e.doc.State().Choice != backend {
		e.doc.UseBackend(backend)
	}
}

// vitals are what must not grow, by name.
type vitals map[string]int

func vitalsOf(e *editor) vitals {
	debug.FreeOSMemory()
	var trim func(pad uintptr) int32 // or what C has freed would count
	purego.RegisterLibFunc(&trim, purego.RTLD_DEFAULT, "malloc_trim")
	trim(0)
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	var pages, resident int
	testbed.Must(fmt.Sscan(string(testbed.Must(os.ReadFile("/proc/self/statm"))), &pages, &resident))
	v := vitals{
		"heap MiB": (int(stats.HeapAlloc) - e.doc.State().HistoryBytes) >> 20, "goroutines": runtime.NumGoroutine(),
		"other MiB": (resident*os.Getpagesize() - int(stats.Sys-stats.HeapReleased)) >> 20, // the drivers' and GTK's
		"files":     len(testbed.Must(os.ReadDir("/proc/self/fd"))), "contexts": gpu.Contexts(), "buffers": int(buffers.Load()), "textures": 0,
	}
	e.window.(interface{ RunWithContext(func()) }).RunWithContext(func() {
		var unused uint32
		gl.GenTextures(1, &unused)
		gl.DeleteTextures(1, &unused)
		for name := range unused + 1<<14 { // a driver may hand out the lowest free name, or the next after the highest
			if gl.IsTexture(name) {
				v["textures"]++
			}
		}
	})
	return v
}

var buffers atomic.Int64

// countedDevice leaves a buffer that is not freed in the count, though closing its context would drop it.
type countedDevice struct{ gpu.Device }

func countBuffers() {
	open := gpu.Open
	gpu.Open = func() (gpu.Device, error) {
		device, err := open()
		if err != nil {
			return nil, err
		}
		return countedDevice{device}, nil
	}
}

func (d countedDevice) NewBuffer(words int) gpu.Buffer {
	buffers.Add(1)
	return d.Device.NewBuffer(words)
}

func (d countedDevice) Free(freed ...gpu.Buffer) {
	for _, buffer := range freed {
		if buffer != 0 {
			buffers.Add(-1)
		}
	}
	d.Device.Free(freed...)
}
