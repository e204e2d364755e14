package source

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gully/gully/internal/grid"
)

const (
	// naturalSlope is the mean gradient, in m/m, that ground of unknown scale is given:
	// about 19°, as in a mountain range.
	naturalSlope = 0.35
	// maxAssumedRelief, as a share of the longer side, keeps a small bump on a plain from becoming a tower.
	maxAssumedRelief = 0.3
	// A guess keeps the summits below those of the Himalaya, and the valleys below the plains of Tibet.
	// Both are in metres.
	highestSummit, highestValley = 8800, 5000
	// narrowShades, from black to white, is less than a picture uses that was not made around mid-grey.
	narrowShades = 0.25
)

// scale works out what a source does not say about itself. It returns the values
// that the low and high heights stand for.
func (g *Ground) scale(source grid.Map) (zero, full float64) {
	span := source.Range()
	_, hasHigh := g.Values["height_max"]
	_, hasCell := g.Values["cell"]
	_, hasExtent := g.Values["extent"]
	hasWidth := hasCell || hasExtent || source.CellSize > 0

	zero, full = 0, source.FullScale
	if source.FullScale == 0 {
		// Floats from other tools often run from 0 to 1, or a little beyond.
		zero, full = 0, 1
		if max(-span.Low, span.High) > 2 {
			zero, full = span.Low, max(span.High, span.Low+1)
		}
		g.Values.Suggest("height_max", g.Values.Suggest("height_min", zero)+(full-zero))
		hasHigh = true
	} else if source.Black != 0 || source.White != 0 {
		g.Values.Suggest("height_max", g.Values.Suggest("height_min", source.Black)+(source.White-source.Black))
		hasHigh = true
	}

	// rise is the share of the height range that is as tall as a cell is wide, at natural slopes.
	cells := float64(max(source.Width, source.Height))
	rise := max(meanGradient(source)/naturalSlope, (span.High-span.Low)/cells/maxAssumedRelief) / (full - zero)
	extent := source.CellSize * float64(source.Width)
	if !hasWidth {
		extent = defaultExtent
	}
	if hasHigh {
		g.suggestHeights(1000)
		if relief := g.Values["height_max"] - g.Values["height_min"]; !hasWidth && rise*relief > 0 {
			extent = max(RoundOff(rise*relief)*float64(source.Width), 0.001)
		}
	}
	cell := g.setExtent(source.Width, extent)
	if !hasWidth {
		g.Notes = append(g.Notes, fmt.Sprintf("the width is not known, so it was taken as %.6g m, with cells of %.3g m",
			g.Values["extent"], cell))
	}
	if !hasHigh {
		g.guessHeights(min(cell/rise, 10*cell*cells, 1e5), grid.Range{Low: span.Low / full, High: span.High / full})
	}
	return zero, full
}

// guessHeights chooses the heights of black and white, which natural slopes would put that far apart.
// The ground uses the shades of used, where white is 1.
func (g *Ground) guessHeights(distance float64, used grid.Range) {
	reason := "for natural slopes"
	relief := used.High - used.Low
	distance = RoundOff(distance)
	// A low height, or a sea level within the ground, has been chosen for this guess, and so vouches for it.
	_, hasLow := g.Values["height_min"]
	sea, hasSea := g.Values["sea"]
	isVouched := hasLow || hasSea && sea > 0 && sea >= distance*used.Low && sea <= distance*used.High
	if !isVouched && distance*relief > highestSummit {
		reason = "as no mountains are higher"
		distance = RoundOff(highestSummit / relief)
	}
	couldExist := distance*used.Low <= highestValley && distance*used.High <= highestSummit
	isMidGrey := relief < 0.5 && math.Abs(used.Low+used.High-1) <= 2*relief && distance*(used.High-0.5) <= highestSummit
	switch {
	case isVouched, used.Low <= 0, couldExist && (!isMidGrey || relief > narrowShades):
	case isMidGrey:
		reason += ", with mid-grey at 0 m as Unreal has it"
		g.Values["height_min"] = -distance / 2
	default:
		reason += ", with the lowest ground at 0 m"
		g.Values["height_min"] = 0 - math.Floor(distance*used.Low)
	}
	g.suggestHeights(distance)
	g.Notes = append(g.Notes,
		fmt.Sprintf("the height range is not known, so black to white was taken as %g to %g m, %s",
			g.Values["height_min"], g.Values["height_max"], reason))
}

// meanGradient is the mean steepness in values a cell. It is measured over about 256 steps across the map,
// so that terraces and grain count for little.
func meanGradient(m grid.Map) float64 {
	step := min(max(1, max(m.Width, m.Height)/256), min(m.Width, m.Height)/2)
	var sum, count float64
	for y := 0; y+step < m.Height; y += step {
		for x := 0; x+step < m.Width; x += step {
			at := y*m.Width + x
			east, south := float64(m.Values[at+step]-m.Values[at]), float64(m.Values[at+step*m.Width]-m.Values[at])
			sum += math.Sqrt(float64(east*east) + float64(south*south))
			count++
		}
	}
	return sum / count / float64(step)
}

// RoundOff keeps two digits, as a guess deserves no more.
func RoundOff(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 1, 64), 64)
	return rounded
}
