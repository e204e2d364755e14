//go:build linux && cgo

package render_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/gl/v4.3-core/gl"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
)

// objects asks the driver what the context of this goroutine holds.
func objects() (count int) {
	for name := range uint32(1024) {
		for _, is := range []func(uint32) bool{gl.IsTexture, gl.IsBuffer, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsVertexArray, gl.IsProgram, gl.IsShader} {
			if is(name) {
				count++
			}
		}
	}
	return count
}

func TestARendererMakesNoMoreObjectsAsItGoesOn(t *testing.T) {
	testbed.NeedGL(t)
	r, random, view := testbed.Must(render.New()), rand.New(rand.NewPCG(1, 2)), render.DefaultView()
	defer r.Close()
	draw := func(frames int) int {
		for i := range frames {
			view.Draft, view.Show = i%2 == 0, render.Shows()[i%len(render.Shows())]
			testbed.Must(r.Draw(t.Context(), terrain(16+random.IntN(40), 16+random.IntN(40), waves), view, 16+random.IntN(80), 16+random.IntN(80)))
		}
		return objects()
	}
	if early, late := draw(2), draw(24); early == 0 || late != early {
		t.Errorf("there were %d objects after a draft and a still, and %d after many", early, late)
	}
}
