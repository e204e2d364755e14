package tiff

import (
	"cmp"
	"slices"

	"github.com/gully/gully/internal/format/raster"
)

// choose finds the image of full size among overviews, thumbnails and pages, and its mask if it has one.
func (f *file) choose() (best directory, mask *directory, err error) {
	all, broken := f.directories()
	var images, pages, masks []directory
	for _, d := range all {
		if d.integer(tagSubfileType, 0)&maskImage != 0 {
			masks = append(masks, d)
			continue
		}
		images = append(images, d)
		if !d.isReduced() {
			pages = append(pages, d)
		}
	}
	if len(images) == 0 || pages == nil && broken != nil {
		return best, nil, cmp.Or(broken, raster.Damaged("it holds no image"))
	}
	best = images[0]
	for _, d := range images {
		if d.cells() > best.cells() {
			best = d
		}
	}
	if broken != nil {
		f.remark("the file is cut off or damaged after its image, so any mask of missing cells is lost")
	}
	// Smaller images after the first are overviews, whether or not they say so.
	if len(pages) > 1 && slices.ContainsFunc(pages[1:], func(d directory) bool { return d.cells() == best.cells() }) {
		f.remark("the file holds %d images, and the first of the largest was taken", len(pages))
	}
	for _, d := range masks {
		if d.size() == best.size() {
			return best, &d, nil
		}
	}
	return best, nil, nil
}

func (d directory) isReduced() bool { return d.integer(tagSubfileType, 0)&reducedImage != 0 }

func (d directory) size() [2]int64 { return [2]int64{d.integer(tagWidth, 0), d.integer(tagHeight, 0)} }

func (d directory) cells() float64 {
	size := d.size()
	return float64(size[0]) * float64(size[1])
}
