package sidecar

import (
	"cmp"
	"encoding/xml"
	"io"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/format/geo"
)

// Aux is the .aux.xml in which GDAL, QGIS and ArcGIS keep what a file's format has no room for.
type Aux struct {
	System    string `xml:"SRS"`
	Transform string `xml:"GeoTransform"`
	Bands     []Band `xml:"PAMRasterBand"`
}

// Band holds each value as text, which Number reads.
type Band struct {
	Number string `xml:"band,attr"`
	Scale  string `xml:"Scale"`
	Offset string `xml:"Offset"`
	Unit   string `xml:"UnitType"`
	NoData string `xml:"NoDataValue"`
}

// AuxExtension follows the raster's whole name.
const AuxExtension = ".aux.xml"

// ReadAux reads the .aux.xml beside path. It returns the zero value if there is none.
func ReadAux(path string) (a Aux, err error) {
	text := cmp.Or(Text(path+AuxExtension), Text(path+strings.ToUpper(AuxExtension)))
	if strings.TrimSpace(text) == "" {
		return a, nil
	}
	parser := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	parser.Strict = false
	// Text has decoded the text, whatever encoding it declares.
	parser.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	err = parser.Decode(&a)
	return a, err
}

// FirstBand is the band that holds the heights.
func (a Aux) FirstBand() Band {
	for _, band := range a.Bands {
		if number := strings.TrimSpace(band.Number); number == "1" || number == "" {
			return band
		}
	}
	return Band{}
}

// Place returns nil unless the transform is that of a grid with north at the top.
func (a Aux) Place() *geo.Place {
	n, ok := sixNumbers(strings.ReplaceAll(a.Transform, ",", " "))
	if !ok {
		return nil
	}
	return northUp(n[0], n[3], n[1], -n[5], n[2], n[4])
}

// Number parses a value, which may have a decimal comma. It returns fallback for empty text.
func Number(text string, fallback float64) (float64, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return fallback, nil
	}
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}
