package heightmap

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/heightmap/tiff"
)

// auxiliary is the .aux.xml in which GDAL, QGIS and ArcGIS keep what a file's format has no room for.
type auxiliary struct {
	System    string          `xml:"SRS"`
	Transform string          `xml:"GeoTransform"`
	Bands     []auxiliaryBand `xml:"PAMRasterBand"`
}

type auxiliaryBand struct {
	Number string `xml:"band,attr"`
	Scale  string `xml:"Scale"`
	Offset string `xml:"Offset"`
	Unit   string `xml:"UnitType"`
	NoData string `xml:"NoDataValue"`
}

const auxiliaryExtension = ".aux.xml"

// readAuxiliary returns an empty one if there is none beside path.
func readAuxiliary(path string) (a auxiliary, err error) {
	text := cmp.Or(readBeside(path+auxiliaryExtension), readBeside(path+strings.ToUpper(auxiliaryExtension)))
	if strings.TrimSpace(text) == "" {
		return a, nil
	}
	parser := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	parser.Strict = false
	// readBeside has decoded the text, whatever encoding it declares.
	parser.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	err = parser.Decode(&a)
	return a, err
}

// firstBand is the one that holds the heights.
func (a auxiliary) firstBand() auxiliaryBand {
	for _, band := range a.Bands {
		if number := strings.TrimSpace(band.Number); number == "1" || number == "" {
			return band
		}
	}
	return auxiliaryBand{}
}

// place returns nil unless the transform is that of a grid with north at the top.
func (a auxiliary) place() *raster.Place {
	n, ok := sixNumbers(strings.ReplaceAll(a.Transform, ",", " "))
	if !ok {
		return nil
	}
	return northUp(n[0], n[3], n[1], -n[5], n[2], n[4])
}

// heedAuxiliary applies the no-data value, scale, offset and unit. As in GDAL, a scale in the file itself comes first.
func (f *File) heedAuxiliary(path string) error {
	if f.Label != "" || f.IsColour {
		return nil
	}
	name := filepath.Base(path) + auxiliaryExtension
	a, err := readAuxiliary(path)
	if err != nil {
		f.remark("%s is damaged, so any scale, offset or unit of the heights in it was lost", name)
		return nil //nolint:nilerr // most of these files hold only statistics
	}
	band := a.firstBand()
	if stored, err := numberOr(band.NoData, math.NaN()); err == nil {
		f.voidValue(f.inMetres(stored))
	}
	scale, scaleErr := numberOr(band.Scale, 1)
	offset, offsetErr := numberOr(band.Offset, 0)
	if cmp.Or(scaleErr, offsetErr) != nil || scale == 0 || !(math.Abs(scale)+math.Abs(offset) < math.MaxFloat32) {
		return fmt.Errorf("%s gives a scale of %.40q and an offset of %.40q, which make no heights; correct or remove it", name, band.Scale, band.Offset)
	}
	if f.Scale == 0 && (scale != 1 || offset != 0) {
		f.rescale(scale, offset)
		f.remark("its values were multiplied by %g and raised by %g, as %s says", scale, offset, name)
	}
	if unit := tiff.UnitNamed(band.Unit); unit > 0 {
		f.FullScale, f.MaybeWhite = 0, 0
		f.heedUnit(unit)
		if unit != 1 {
			f.remark("as %s says, the heights are in units of %.4g m; if they are metres, pass --height-units metres", name, unit)
		}
	}
	return nil
}

// rescale makes heights of samples that have had no scale or offset.
func (f *File) rescale(scale, offset float64) {
	f.FullScale, f.MaybeWhite = 0, 0
	f.Scale, f.Offset = scale, offset
	unit := cmp.Or(f.Unit, 1)
	for i, value := range f.Values {
		f.Values[i] = f.inMetres(float64(value) / unit)
	}
}

// numberOr allows a decimal comma, and gives usual for no text.
func numberOr(text string, usual float64) (float64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return usual, nil
	}
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}
