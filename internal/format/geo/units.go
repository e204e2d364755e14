package geo

import "strings"

// The two feet, in metres.
const (
	Foot       = 0.3048
	SurveyFoot = 1200.0 / 3937
)

// UnitNamed is the size in metres of a unit as people write it, or 0.
func UnitNamed(name string) float64 {
	name = strings.NewReplacer(" ", "", "_", "", "-", "", ".", "", "(", "", ")", "",
		"meter", "metre", "feet", "ft", "foot", "ft").Replace(strings.ToLower(name))
	switch name {
	case "m", "metre", "metres", "masl":
		return 1
	case "ft", "internationalft", "intlft", "ftintl", "ftinternational":
		return Foot
	case "usft", "ftus", "ussurveyft", "surveyft", "ftussurvey":
		return SurveyFoot
	}
	return map[string]float64{
		"mm": 0.001, "millimetre": 0.001, "cm": 0.01, "centimetre": 0.01, "dm": 0.1,
		"decimetre": 0.1, "km": 1000, "kilometre": 1000,
	}[strings.TrimSuffix(name, "s")]
}
