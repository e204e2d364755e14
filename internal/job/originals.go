package job

import (
	"io/fs"
	"os"

	"github.com/gully/gully/internal/heightmap"
)

// Originals are the files that a terrain is made from, which no output may replace. The zero value has none.
type Originals []original

type original struct {
	fs.FileInfo
	role string
}

// Add takes a file and its sidecar, if they exist. A file keeps the first role that it is given.
func (o *Originals) Add(path, role string) {
	if path == "" {
		return
	}
	for _, name := range []string{path, heightmap.SidecarOf(path)} {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			*o = append(*o, original{info, role})
		}
	}
}

// RoleOf reports whether path leads to one of them, under any of its names.
func (o Originals) RoleOf(path string) (role string, found bool) {
	if info, err := os.Stat(path); err == nil {
		for _, each := range o {
			if os.SameFile(each.FileInfo, info) {
				return each.role, true
			}
		}
	}
	return "", false
}
