//go:build !windows

package main

import (
	"io"
	"os"
)

func withOutput(run func(stdout, stderr io.Writer) int) int { return run(os.Stdout, os.Stderr) }
