// Package sidecar reads the small files that lie beside a raster and describe it: world files, .prj and .aux.xml.
package sidecar

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/format/raster"
)

// Text returns the text of a small file that describes another, or "" if there is none.
func Text(path string) string {
	const most = 1 << 24 // bytes; an .aux.xml may hold histograms
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > most {
		return ""
	}
	text, _ := os.ReadFile(path)
	return raster.Text(text)
}

// Find returns the first file that has path's stem and one of the extensions, in either case.
func Find(path string, extensions ...string) (name, text string) {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	for _, extension := range extensions {
		for _, name := range []string{stem + extension, stem + strings.ToUpper(extension)} {
			if text := Text(name); text != "" {
				return filepath.Base(name), text
			}
		}
	}
	return "", ""
}

// Projection returns the coordinate system that lies beside a file: in a .prj, or in the .aux.xml of GDAL and QGIS.
func Projection(path string) string {
	_, text := Find(path, ".prj")
	a, _ := ReadAux(path) // what comes before any damage is still of use
	return cmp.Or(text, a.System)
}
