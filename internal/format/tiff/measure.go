package tiff

import (
	"cmp"
	"encoding/xml"
	"math"
	"strings"

	"github.com/gully/gully/internal/format/geo"
	"github.com/gully/gully/internal/format/raster"
)

// measure turns samples into heights: metres = (sample*scale + offset) * unit.
type measure struct {
	scale, offset, unit float64
	stated              bool   // the file says that its samples are quantities
	assumption          string // about the unit
}

func measureOf(d directory, keys geoKeys) (measure, error) {
	m := measure{scale: 1}
	// With a vertical system, the third axis of the georeference is the scale and offset.
	scale, tie := d.numbers(tagPixelScale), d.numbers(tagTiePoints)
	if keys.code(keyVertical) != 0 && len(scale) >= 3 && len(tie) >= 6 && scale[2] != 0 {
		m.scale, m.offset = scale[2], tie[5]-float64(tie[2]*scale[2])
	}
	var metadata struct {
		Items []struct {
			Sample string `xml:"sample,attr"`
			Role   string `xml:"role,attr"`
			Text   string `xml:",chardata"`
		} `xml:"Item"`
	}
	parser := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(d.text(tagMetadata), "?")))
	parser.Strict = false
	if err := parser.Decode(&metadata); err != nil && strings.TrimSpace(d.text(tagMetadata)) != "" {
		d.file.remark("GDAL's metadata is damaged, so any scale, offset or unit of the heights may be lost")
	}
	var unit string
	for _, item := range metadata.Items {
		var err error
		switch role := strings.ToLower(item.Role); {
		case item.Sample != "0":
		case role == "scale":
			m.scale, err = parseNumber(item.Text)
		case role == "offset":
			m.offset, err = parseNumber(item.Text)
		case role == "unittype":
			unit = strings.TrimSpace(item.Text)
		}
		if err != nil {
			return m, raster.Damaged("its %s is %.40q", item.Role, item.Text)
		}
	}
	if !allFinite(m.scale, m.offset) || m.scale == 0 {
		return m, raster.Damaged("its heights have a scale of %g and an offset of %g", m.scale, m.offset)
	}
	m.unit = cmp.Or(geo.UnitNamed(unit), unitSizes[keys.code(keyVerticalUnit)], keys.verticalUnit())
	m.stated = m.scale != 1 || m.offset != 0 || m.unit != 0
	switch ground, _ := keys.linearUnit(); {
	case m.unit != 0:
	case unit != "":
		m.unit = 1
		m.assumption = "the heights are in an unknown unit, and were taken as metres; if they are feet, pass --height-units feet"
	case keys.model() != modelGeographic && math.Abs(ground/unitSizes[foot]-1) < 0.001:
		m.unit = ground
		m.assumption = "the ground is measured in feet, so the heights were taken as feet too; if they are metres, pass --height-units metres"
	default:
		m.unit = 1
	}
	return m, nil
}

func (m measure) toMetres(f *file, values []float32) {
	switch {
	case m.assumption != "":
		f.remark("%s", m.assumption)
	case m.unit != 1:
		f.remark("the heights are in units of %.4g m, and were converted to metres", m.unit)
	}
	if m.scale == 1 && m.offset == 0 && m.unit == 1 {
		return
	}
	for i, value := range values {
		metres := (float64(float64(value)*m.scale) + m.offset) * m.unit
		values[i] = raster.Missing
		if math.Abs(metres) < hugeValue {
			values[i] = float32(metres)
		}
	}
}
