// Command generate renews the generated kernels of the packages that it is given.
package main

//go:generate go run . ../../../...

import (
	"fmt"
	"os"

	"github.com/gully/gully/internal/kernelgen"
)

func main() {
	if err := generate(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(patterns []string) error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	files, err := kernelgen.Generate(folder, patterns...)
	if err != nil {
		return err
	}
	return kernelgen.Write(files)
}
