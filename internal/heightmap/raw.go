package heightmap

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/importing"
)

// ErrRawSize is in the chain of an error that describing a file with no header may mend.
var ErrRawSize = errors.New("pass its size as --raw-size WxH")

// RawError says that the layout of a file with no header cannot be told.
type RawError struct {
	Sizes []string // that it may have, the likeliest first
	text  string
}

func (e *RawError) Error() string { return e.text }

// Unwrap returns ErrRawSize.
func (e *RawError) Unwrap() error { return ErrRawSize }

func ambiguous(cause string, layouts ...layout) error {
	e := &RawError{text: fmt.Sprintf("%s; %v", cause, ErrRawSize)}
	for _, l := range layouts {
		e.Sizes = append(e.Sizes, l.size())
	}
	return e
}

func sizesOf(layouts []layout) string {
	names := make([]string, len(layouts))
	for i, l := range layouts {
		names[i] = l.size()
	}
	return strings.Join(names, " or ")
}

// clearly is how much smoother one layout must be than another to be preferred.
const clearly = 0.5

// fitsRaw reports whether a file's name and length are those of a square one with no header.
func fitsRaw(length int64, path string) bool {
	layouts, _ := fitLayouts(length, rawKinds[strings.ToLower(filepath.Ext(path))], "")
	return len(layouts) > 0
}

// readRaw takes a file to be square unless it is told the size, or label records it. The length then leaves few layouts,
// and the content chooses among those: a wrong byte order or sample size reads as static.
func readRaw(content *io.SectionReader, extension, label string, how importing.Decoding) (*File, error) {
	f, kinds := &File{Format: "raw", IsRaw: true}, kindsFor(extension, how)
	layouts, err := fitLayouts(content.Size(), kinds, how.RawSize)
	scale, isLabelled := parseLabel(label)
	if isLabelled || isFromNewerRelease(label) {
		f.Label = label
	}
	if isLabelled {
		own := slices.DeleteFunc(slices.Clone(kinds), func(k *sampleKind) bool { return k != bits16 && k != float })
		fits, _ := fitLayouts(content.Size(), own, fmt.Sprintf("%dx%d", scale.Width, scale.Height))
		if isLabelled = len(fits) > 0 && (how.RawSize == "" || slices.Contains(layouts, fits[0])); isLabelled {
			layouts, err = fits, nil
		}
	}
	if err != nil {
		return nil, err
	}
	const worthSearching = 1 << 27 // bytes; the search for a size must not hold up the refusal
	switch length := content.Size(); {
	case len(layouts) > 0:
		err = raster.CheckClaim(int64(layouts[0].width), int64(layouts[0].height))
	case length > 8*grid.MaxSide*grid.MaxSide:
		err = fmt.Errorf("%d bytes is too large; use at most %d cells on each side", length, grid.MaxSide)
	case length > worthSearching:
		err = ambiguous(misfit(length, kinds[0], how.RawSize) + ", and a side may have at most " + strconv.Itoa(grid.MaxSide))
	}
	if err != nil {
		return nil, err
	}
	data := make([]byte, content.Size())
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, err
	}
	if !isLabelled && how.RawType == "" {
		layouts = slices.DeleteFunc(layouts, func(l layout) bool {
			return !l.isPlausible(data, kinds, extension != ".r16" && extension != ".r32", how.RawSize != "")
		})
		// A rare kind is left only if it beats all the others.
		if first := slices.IndexFunc(layouts, func(l layout) bool { return slices.Contains(rareKinds, l.kind) }); first >= 0 {
			layouts = layouts[first:]
		}
	}
	if len(layouts) == 0 {
		return nil, explainLength(data, kinds, how.RawSize)
	}
	best, err := chooseLayout(data, layouts, isLabelled || how.RawSize != "")
	if err != nil {
		return nil, err
	}
	if !isLabelled && how.RawSize == "" {
		if others := best.smootherLayouts(data, kinds); others != nil {
			return nil, ambiguous(fmt.Sprintf("as %s it is static, and it may be %s at %s", best, sizesOf(others), others[0].kind.name), others...)
		}
	}

	f.Width, f.Height, f.FullScale, f.Values = best.width, best.height, best.kind.fullScale, make([]float32, best.width*best.height)
	for i := range f.Values {
		f.Values[i] = best.kind.decode(data[i*best.kind.bytes:])
	}
	f.Format = "raw " + best.kind.name
	switch {
	case isLabelled:
	case how.RawType == "" && best.kind.rawType == "uint16" && maybeSigned(f.Values):
		return nil, &RawError{[]string{best.size()}, "its samples may be metres with a sign, or levels without; pass --raw-type int16 or uint16"}
	case best.kind != kinds[0] || how.RawSize == "":
		f.remark("the file has no header, and was read as %s", best)
	}
	return f, nil
}

// fitLayouts returns the layouts that have that many bytes.
func fitLayouts(length int64, kinds []*sampleKind, rawSize string) (layouts []layout, err error) {
	var width, height int
	if rawSize != "" {
		if width, height, err = grid.ParseSize(rawSize); err != nil {
			return nil, err
		}
	}
	for _, kind := range kinds {
		l := layout{kind, width, height}
		if rawSize == "" {
			l.width = int(math.Sqrt(float64(length / int64(kind.bytes))))
		}
		if l.height == 0 {
			l.height = l.width
		}
		if int64(l.width)*int64(l.height)*int64(kind.bytes) != length {
			continue
		}
		if bad := grid.CheckSize(l.width, l.height); bad == nil {
			layouts = append(layouts, l)
		} else if kind == kinds[0] || len(layouts) == 0 && err == nil {
			err = bad
		}
	}
	if len(layouts) > 0 && (err == nil || layouts[0].kind.bytes == kinds[0].bytes) {
		return layouts, nil
	}
	return nil, err
}

func misfit(length int64, kind *sampleKind, rawSize string) string {
	if rawSize != "" {
		return fmt.Sprintf("%d bytes is not %s cells of %s", length, rawSize, kind.name)
	}
	return fmt.Sprintf("%d bytes is no square of %s cells", length, kind.name)
}

func explainLength(data []byte, kinds []*sampleKind, rawSize string) error {
	cause := misfit(int64(len(data)), kinds[0], rawSize)
	if fits, _ := fitLayouts(int64(len(data)), kinds[:1], rawSize); len(fits) > 0 {
		return &RawError{text: fmt.Sprintf("as %s it holds no heights; pass --raw-type and --raw-size", fits[0])}
	}
	likely := likelyLayouts(data, kinds)
	if len(likely) == 0 {
		return ambiguous(cause + ", so it may be cut off")
	}
	return ambiguous(cause+"; unless it is cut off, it may be "+sizesOf(likely)+" at "+likely[0].kind.name, likely...)
}

// chooseLayout takes the first layout unless another is far smoother. Between sizes it does not guess.
func chooseLayout(data []byte, layouts []layout, sized bool) (layout, error) {
	roughness := map[layout]float64{}
	best := layouts[0]
	for _, l := range layouts {
		if roughness[l] = l.roughness(data); roughness[l] < clearly*roughness[best] {
			best = l
		}
	}
	if sized {
		return best, nil
	}
	rivals := slices.DeleteFunc(slices.Clone(layouts), func(l layout) bool {
		return l != best && (l.width == best.width || roughness[best] < clearly*roughness[l])
	})
	if len(rivals) > 1 {
		return layout{}, ambiguous(fmt.Sprintf("%d bytes fits %s and %s", len(data), rivals[0], rivals[len(rivals)-1]), rivals...)
	}
	if other, found := best.truerShape(data); found {
		return layout{}, ambiguous(fmt.Sprintf("its length fits %s, but its rows line up as %s", best, other.size()), other, best)
	}
	return best, nil
}
