//go:build (linux || windows) && cgo

package gpu

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// Link builds a program from GLSL 4.30 sources without a version line, keyed by shader type.
func Link(name string, sources map[uint32]string) (uint32, error) {
	program := gl.CreateProgram()
	var status, length int32
	log := make([]byte, 2048)
	failure := func() error {
		gl.DeleteProgram(program)
		message := strings.Join(strings.Fields(string(log[:length])), " ")
		return fmt.Errorf("the driver rejected the %s shader: %s", name, message)
	}
	for kind, source := range sources {
		shader := gl.CreateShader(kind)
		text, free := gl.Strs("#version 430 core\n" + source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		gl.GetShaderiv(shader, gl.COMPILE_STATUS, &status)
		gl.GetShaderInfoLog(shader, int32(len(log)), &length, &log[0])
		gl.AttachShader(program, shader)
		gl.DeleteShader(shader)
		if status == gl.FALSE {
			return 0, failure()
		}
	}
	gl.LinkProgram(program)
	gl.GetProgramiv(program, gl.LINK_STATUS, &status)
	if status == gl.FALSE {
		gl.GetProgramInfoLog(program, int32(len(log)), &length, &log[0])
		return 0, failure()
	}
	return program, nil
}
