package heightmap

import (
	"cmp"
	"html"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/heightmap/raster"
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
func (f *File) heedWorldFile(path string, how Decoding) error {
	if f.Place != nil || f.Label != "" {
		return nil
	}
	name, text := readCompanion(path, worldExtensions[f.Format]...)
	if name == "" {
		return nil
	}
	if f.Place = parseWorldFile(text); f.Place == nil {
		f.remark("%s is not the six numbers of a grid with north at the top, and was ignored; gdalwarp turns a rotated one", name)
		return nil
	}
	f.remark("its cell size and place were taken from %s", name)
	switch {
	case f.MayBeMetres():
		f.FullScale = 0
		f.remark("its whole numbers were taken for metres; if they are feet, pass --height-units feet")
	case f.FullScale == 0 && f.Unit == 0 && !f.IsColour:
		f.MaybeWhite = 1
	}
	err := f.settleUnits(path, how.CellUnits)
	if f.IsColour || f.Unit != 0 { // the heights have a unit of their own
		f.assumedUnit = 0
	}
	return err
}

// parseWorldFile reads the steps along a row and down a column, and the centre of the first cell.
func parseWorldFile(text string) *raster.Place {
	var n [6]float64
	fields := strings.Fields(strings.ReplaceAll(text, ",", "."))
	if len(fields) != len(n) {
		return nil
	}
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 64)
		n[i] = value
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil
		}
	}
	x, y := n[0], -n[3]
	if min(x, y) <= 0 || max(math.Abs(n[1]), math.Abs(n[2]))*MaxSide > min(x, y) {
		return nil
	}
	return &raster.Place{West: n[4] - float64(x/2), North: n[5] + float64(y/2), CellX: x, CellY: y, Metres: 1}
}

// projectionOf returns the coordinate system that lies beside a file: in a .prj, or in the .aux.xml of GDAL and QGIS.
func projectionOf(path string) string {
	_, text := readCompanion(path, ".prj")
	if parts := auxiliarySystem.FindStringSubmatch(readBeside(path + ".aux.xml")); parts != nil {
		return cmp.Or(text, html.UnescapeString(parts[1]))
	}
	return text
}

var auxiliarySystem = regexp.MustCompile(`<SRS[^>]*>([^<]*)</SRS>`)
