package heightmap

import "github.com/gully/gully/internal/grid"

// noteOddities points out values that may not be the metres that they are taken for.
func (f *File) noteOddities(span grid.Range) {
	if f.MayBeMetres() {
		f.remark("its shades of %g to %g are so dark that they may be heights; to take them so, pass --height-units metres", span.Low, span.High)
	}
	if f.FullScale > 0 || f.isOwn {
		return
	}
	if span.High > highestOnMars {
		f.remark("it reaches %.6g m, higher than any mountain, so its values may not be metres; to scale them, pass --height-range", span.High)
	}
}
