package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

const module = "github.com/gully/gully"

// layers are the folders from the top down. A package may import from its own and from those after it.
var layers = []string{
	"", "/cmd", "/app", "/internal/cli", "/internal/bench", "/internal/document", "/internal/job", "/internal/recipes", "/internal/project", "/internal/export", "/render", "/internal/relief", "/sim",
	"/internal/settings", "/internal/testbed", "/internal/mesh", "/internal/heightmap", "/internal/format", "/internal/importing", "/internal/grid", "/internal/field", "/internal/gpu", "/internal/memory", "/internal/atomicfile", "/internal/filelock", "/internal/pool", "/internal/crash", "/internal/heap", "/internal/text", "/internal/simd", "/internal/limits", "/internal/assets",
}

func layerOf(t *testing.T, path string) int {
	i := slices.IndexFunc(layers, func(layer string) bool {
		return path == module+layer || layer != "" && strings.HasPrefix(path, module+layer+"/")
	})
	if i < 0 {
		t.Errorf("%s is in no layer", path)
	}
	return i
}

func TestImportsRunDownward(t *testing.T) {
	list := testbed.Must(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output())
	for line := range strings.Lines(string(list)) {
		paths := strings.Fields(line)
		layer := layerOf(t, paths[0])
		for _, path := range paths[1:] {
			toolkit := strings.HasPrefix(path, "fyne.io/") || strings.Contains(path, "/sqweek/") || strings.Contains(path, "/glfw")
			if toolkit && layer != slices.Index(layers, "/app") || strings.HasPrefix(path, module) && layerOf(t, path) < layer {
				t.Errorf("%s must not import %s", paths[0], path)
			}
		}
	}
}
