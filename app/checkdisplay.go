package app

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/gully/gully/internal/gpu"
)

const (
	orErode     = ", or erode without a window: gully erode -o out.png"
	useADesktop = "run it on a desktop" + orErode
	useXwayland = "install Xwayland and switch it on in your compositor" + orErode
)

// windowBytes is the address space that the toolkit, a preview and its view take, beside the graphics driver.
const windowBytes = 300 << 20

// checkDisplay opens a hidden window, as Fyne panics or exits if it cannot have one.
func checkDisplay() (err error) {
	if err := gpu.CheckAddresses(windowBytes); err != nil {
		return fmt.Errorf("the editor cannot start: %w%s", err, orErode)
	}
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard) // GLFW logs its failure to connect, and panics at the next call
	defer func() {
		if recover() != nil {
			err = noDisplay(os.Getenv)
		}
	}()
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("the editor cannot open the display (%w); %s", err, useADesktop)
	}
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	window, err := glfw.CreateWindow(1, 1, "", nil, nil)
	glfw.DefaultWindowHints()
	if err != nil {
		return fmt.Errorf("the window needs OpenGL 2 (%w); install a graphics driver, or Mesa", err)
	}
	window.Destroy()
	return nil
}

// noDisplay says why there is no X server. The toolkit speaks only X11, so under Wayland it needs Xwayland.
func noDisplay(variable func(name string) string) error {
	name := variable("DISPLAY")
	wayland := variable("WAYLAND_DISPLAY") != "" || variable("WAYLAND_SOCKET") != "" ||
		variable("XDG_SESSION_TYPE") == "wayland"
	switch {
	case wayland && name == "":
		return errors.New("under Wayland the editor needs Xwayland, and none is running; " + useXwayland)
	case wayland:
		return fmt.Errorf("under Wayland the editor needs Xwayland, and none answers on the display %q; %s",
			name, useXwayland)
	case name == "":
		return errors.New("the editor needs a display, and there is none; " + useADesktop)
	}
	return fmt.Errorf("the editor cannot open the display %q; %s", name, useADesktop)
}
