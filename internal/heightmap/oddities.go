package heightmap

// noteOddities points out values that may not be the metres that they are taken for.
func (f *File) noteOddities(span Range) {
	if f.MayBeMetres() {
		f.remark("its shades of %g to %g are so dark that they may be heights; to take them so, pass --height-units metres", span.Low, span.High)
	}
	if f.FullScale > 0 || f.isOwn {
		return
	}
	if f.MayBeShades() {
		f.remark("its values of %.4g to %.4g count as metres unless they are given a height range; if 1 stands for white, pass --height-range",
			span.Low, span.High)
	}
	if span.High > highestOnMars {
		f.remark("it reaches %.6g m, higher than any mountain, so its values may not be metres; to scale them, pass --height-range", span.High)
	}
	if f.Place == nil || span.Low != 0 {
		return
	}
	// A coast has low ground somewhere. The margin that reprojection leaves is a cliff all along.
	const cliff = 100 // metres
	var zeros, shore, cliffs int
	for i, value := range f.Values {
		if value != 0 {
			continue
		}
		zeros++
		for _, j := range [...]int{i - f.Width, i - 1, i + 1, i + f.Width} {
			if j >= 0 && j < len(f.Values) && f.Values[j] > 0 {
				shore++
				if f.Values[j] > cliff {
					cliffs++
				}
			}
		}
	}
	if 10*cliffs > 9*shore {
		f.remark("%s at exactly 0 m, far below the ground beside them, may be a margin without data; to fill it, pass --nodata 0", cells(zeros))
	}
}
