//go:build !windows

package export

import "os/exec"

func withoutConsole(*exec.Cmd) {}
