package heightmap

import (
	"cmp"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/importing"
)

// worldExtensions are those of the world file that may lie beside each format.
var worldExtensions = map[string][]string{
	"TIFF": {".tfw", ".tifw", ".tiffw", ".wld"}, "PNG": {".pgw", ".pngw", ".wld"}, "JPEG": {".jgw", ".jpgw", ".jpegw", ".wld"},
}

// readCompanion returns the first file that has path's stem and one of the extensions, in either case.
func readCompanion(path string, extensions ...string) (name, text string) {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	for _, extension := range extensions {
		for _, name := range []string{stem + extension, stem + strings.ToUpper(extension)} {
			if text := readBeside(name); text != "" {
				return filepath.Base(name), text
			}
		}
	}
	return "", ""
}

// heedWorldFile places a picture that does not place itself.
func (f *File) heedWorldFile(path string, how importing.Decoding) error {
	if f.Place != nil || f.Label != "" {
		return nil
	}
	name := f.takePlaceBeside(path)
	if f.Place == nil {
		return nil
	}
	f.remark("its cell size and place were taken from %s", name)
	switch {
	case f.MayBeMetres():
		f.FullScale = 0
		f.remark("its whole numbers were taken for metres; if they are feet, pass --height-units feet")
	case f.FullScale == 0 && f.Unit == 0 && f.Scale == 0 && !f.IsColour:
		f.MaybeWhite = 1
	}
	err := f.settleUnits(path, how.CellUnits)
	if f.IsColour || f.Unit != 0 { // the heights have a unit of their own
		f.assumedUnit = 0
	}
	return err
}

// takePlaceBeside sets the place from a world file, or else from an .aux.xml, and returns that file's name.
func (f *File) takePlaceBeside(path string) (name string) {
	name, text := readCompanion(path, worldExtensions[f.Format]...)
	f.Place = parseWorldFile(text)
	if a, _ := readAuxiliary(path); name == "" && a.Transform != "" { // a damaged one places nothing
		name = filepath.Base(path) + auxiliaryExtension
		f.Place = a.place()
	}
	if name != "" && f.Place == nil {
		f.remark("%s is not the six numbers of a grid with north at the top, and was ignored; gdalwarp turns a rotated one", name)
	}
	return name
}

// parseWorldFile reads the steps along a row and down a column, and the centre of the first cell.
func parseWorldFile(text string) *raster.Place {
	n, ok := sixNumbers(strings.ReplaceAll(text, ",", "."))
	if !ok {
		return nil
	}
	return northUp(n[4]-float64(n[0]/2), n[5]-float64(n[3]/2), n[0], -n[3], n[1], n[2])
}

func sixNumbers(text string) (n [6]float64, ok bool) {
	fields := strings.Fields(text)
	if len(fields) != len(n) {
		return n, false
	}
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return n, false
		}
		n[i] = value
	}
	return n, true
}

// northUp returns nil for a grid that is mirrored, or that its skews turn by as much as a cell.
func northUp(west, north, cellX, cellY, skewX, skewY float64) *raster.Place {
	if min(cellX, cellY) <= 0 || max(math.Abs(skewX), math.Abs(skewY))*grid.MaxSide > min(cellX, cellY) {
		return nil
	}
	return &raster.Place{West: west, North: north, CellX: cellX, CellY: cellY, Metres: 1}
}

// projectionOf returns the coordinate system that lies beside a file: in a .prj, or in the .aux.xml of GDAL and QGIS.
func projectionOf(path string) string {
	_, text := readCompanion(path, ".prj")
	a, _ := readAuxiliary(path) // what comes before any damage is still of use
	return cmp.Or(text, a.System)
}
