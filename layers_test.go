package main

import (
	"cmp"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

const module = "github.com/gully/gully"

// layers are the folders from the top down. A package belongs to the longest that it is in, and may import from that
// one and from those after it. Each package inside sim must have a place of its own, but for the processes.
var layers = strings.Fields(`. cmd
	app app/internal
	internal/cli internal/doctor internal/bench internal/parity
	internal/document internal/document/history internal/document/store internal/document/playback
	internal/job internal/recipes internal/project internal/export internal/vector
	render render/internal internal/framesize internal/surface

	sim/internal/extension sim
	sim/internal/selfcheck sim/internal/run sim/internal/paint sim/internal/backend
	sim/internal/history sim/internal/schedule sim/internal/source sim/internal/recipe
	sim/internal/stroke sim/internal/brush sim/internal/scatter sim/internal/stack sim/internal/mask
	sim/internal/layout
	sim/internal/pyramid sim/internal/trunk sim/internal/lake sim/internal/cliff
	sim/internal/process/registry sim/internal/process
	sim/internal/slide sim/internal/flow sim/internal/terrain
	sim/internal/noise sim/internal/param
	internal/surface/water internal/surface/light internal/surface/gridmath internal/surface/grain internal/surface/colour
	internal/rowmath

	internal/settings internal/testbed internal/mesh
	internal/heightmap internal/format internal/importing internal/grid internal/field
	internal/kernelgen internal/kernel internal/portable
	internal/gpu internal/tool internal/memory internal/atomicfile internal/pool internal/crash
	internal/heap internal/text internal/timeslice internal/simd internal/limits internal/assets`)

// folderOf is relative to the module's root.
func folderOf(path string) string { return cmp.Or(strings.TrimPrefix(path[len(module):], "/"), ".") }

func layerOf(t *testing.T, folder string) int {
	for parent := folder; ; parent = path.Dir(parent) {
		if i := slices.Index(layers, parent); i >= 0 {
			if parent != folder && (parent == "." || parent == "sim") {
				t.Errorf("%s is in no layer", folder)
			}
			return i
		}
	}
}

// isBarred has the rules that the order of the layers does not give.
func isBarred(folder, imported string) bool {
	isToolkit := strings.HasPrefix(imported, "fyne.io/") || strings.Contains(imported, "/sqweek/") ||
		strings.Contains(imported, "/glfw")
	uses := func(other string) bool { return strings.HasPrefix(imported, module+"/"+other) }
	switch {
	case isToolkit:
		return !strings.HasPrefix(folder, "app")
	case strings.HasPrefix(folder, "sim"), strings.HasPrefix(folder, "render"):
		return uses("internal/heightmap") || uses("internal/format")
	case folder == "internal/cli", folder == "internal/bench":
		return uses("internal/document")
	}
	return false
}

func TestImportsRunDownward(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	for line := range strings.Lines(string(testbed.Must(list.Output()))) {
		paths := strings.Fields(line)
		folder := folderOf(paths[0])
		layer := layerOf(t, folder)
		for _, imported := range paths[1:] {
			if isBarred(folder, imported) || strings.HasPrefix(imported, module) && layerOf(t, folderOf(imported)) < layer {
				t.Errorf("%s must not import %s", folder, imported)
			}
		}
	}
}
