package main

import (
	"io"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// interrupted is the exit status at a log-off, which a message box would hold up.
const interrupted = 130

// withOutput finds a way to the user for a program that is linked to open no console of its own: the files or pipes
// that it was given, the console that it was started from, or else a message box for a failure.
func withOutput(run func(stdout, stderr io.Writer) int) int {
	hasOut, hasErr := isOpen(os.Stdout), isOpen(os.Stderr)
	if console := parentConsole(); console != nil {
		if !hasOut {
			os.Stdout = console
		}
		if !hasErr {
			os.Stderr, hasErr = console, true
		}
	}
	if hasErr {
		return run(os.Stdout, os.Stderr)
	}
	var said strings.Builder
	status := run(os.Stdout, &said)
	if text, err := windows.UTF16PtrFromString(said.String()); err == nil && status != 0 && status != interrupted {
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Gully"), windows.MB_ICONERROR) // there is no other way to tell
	}
	return status
}

func isOpen(file *os.File) bool {
	kind, err := windows.GetFileType(windows.Handle(file.Fd()))
	return err == nil && kind != windows.FILE_TYPE_UNKNOWN
}

// parentConsole returns nil after a double click, and in a program that has a console already.
func parentConsole() *os.File {
	const parentProcess = 0xFFFFFFFF
	if ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(parentProcess); ok == 0 {
		return nil
	}
	console, _ := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	return console
}
