package geo

import "testing"

func TestEachSpellingOfWGS84IsKnown(t *testing.T) {
	for _, datum := range []string{"WGS84", "WGS 84", "D_WGS_1984", "World Geodetic System 1984"} {
		var p Place
		p.ApplyProjection(`GEOGCS["Mine",DATUM["`+datum+`"],UNIT["degree",0.0174532925199433]]`, 1)
		for code, want := range map[uint16]Match{WGS84: SameSystem, 4269: OtherSystem} {
			other := Place{Degrees: true, Keys: EPSGKeys(code, true)}
			if got := p.System().Compare(other.System()); got != want {
				t.Errorf("%s against EPSG:%d gives %d, and not %d", datum, code, got, want)
			}
		}
	}
}
