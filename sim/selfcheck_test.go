package sim_test

import (
	"strings"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// careless is a driver that silently leaves out one shader.
type careless struct {
	gpu.Device
	shader string
}

func (c careless) Name() string { return "a driver without " + c.shader }

func (c careless) Dispatch(kernel *gpu.Kernel, columns, rows int, uniforms any, buffers ...gpu.Buffer) {
	if !strings.HasPrefix(kernel.Name, c.shader) {
		c.Device.Dispatch(kernel, columns, rows, uniforms, buffers...)
	}
}

func TestTheSelfCheckRefusesADriverThatGetsAShaderWrong(t *testing.T) {
	device, open := mesa(t, gpu.Limits{}), gpu.Open
	defer func() { gpu.Open = open }()
	for shader, sound := range map[string]bool{"rainfall erode": false, "droplets write": false, "water cells": false, "refine": false, "local rivers": false, "no shader": true} {
		gpu.Open = func() (gpu.Device, error) { return careless{sim.Lend(device), shader}, nil }
		e := testbed.Must(sim.NewEngine(on("auto")))
		if strings.Contains(e.Fallback(), "failed the self-check") == sound {
			t.Errorf("without %s, the note is %q", shader, e.Fallback())
		}
		e.Close()
	}
}
