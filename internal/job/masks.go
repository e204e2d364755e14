package job

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/heightmap/mask"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// readMasks reads the images of the masks that a recipe names, as their files have them.
func readMasks(recipe *sim.Recipe, names ...string) (masks []sim.Mask, remarks []string, err error) {
	for _, name := range names {
		path := recipe.Get(recipes.MaskKey(name))
		if path == "" {
			continue
		}
		m, inferred, err := heightmap.ReadMask(path, recipes.ImportOf(recipe).RawSize)
		if err != nil {
			return nil, nil, fmt.Errorf("the %s mask: %w", name, err)
		}
		remarks = append(remarks, aboutMask(name, inferred)...)
		masks = append(masks, sim.Mask{Name: name, Image: (*sim.Heightmap)(&m)})
	}
	return masks, remarks, nil
}

// placeMasks lays images from readMasks over the input's source.
func (in Input) placeMasks(masks []sim.Mask) (placed []sim.Mask, remarks []string, err error) {
	for _, m := range masks {
		image, inferred, err := mask.Place(grid.Map(*m.Image), in.maskTarget())
		if err != nil {
			return nil, nil, in.maskError(m.Name, err)
		}
		remarks = append(remarks, aboutMask(m.Name, inferred)...)
		placed = append(placed, maskOf(m.Name, image))
	}
	return placed, remarks, nil
}

// LoadMasks reads those of the named masks that the recipe has files for, and lays them over the source.
// The remarks say what had to be inferred.
func (in Input) LoadMasks(names ...string) (masks []sim.Mask, remarks []string, err error) {
	masks, remarks, err = readMasks(in.Recipe, names...)
	if err != nil {
		return nil, nil, err
	}
	masks, more, err := in.placeMasks(masks)
	return masks, append(remarks, more...), err
}

// carryMask keeps a mask of an old input on the ground that it covered, without reading its file.
func (in Input) carryMask(m sim.Mask, old Input) (sim.Mask, error) {
	image := mask.Placed{Map: grid.Map(*m.Image), Extent: grid.Extent(m.Extent)}
	image, moved, err := mask.Carry(image, old.maskTarget(), in.maskTarget())
	switch {
	case err != nil:
		return m, old.maskError(m.Name, err)
	case moved:
		return maskOf(m.Name, image), nil
	}
	return m, nil
}

// MaskFiles are the paths of the masks that the user has had read. Only these are read again unasked: a project may
// be a stranger's, and name any file.
type MaskFiles map[string]bool

// Update returns in with the masks that its recipe names, in place of any that it has. It takes over those of an old
// input that have the same file, and reads the others and those named in reread.
func (f MaskFiles) Update(old, in Input, reread ...string) (_ Input, remarks []string, err error) {
	names := sim.MaskNames()
	unread := slices.Clone(names)
	in.Masks = nil
	for _, m := range old.Masks {
		key := recipes.MaskKey(m.Name)
		if in.Recipe.Get(key) != old.Recipe.Get(key) || slices.Contains(reread, m.Name) {
			continue
		}
		if in.Source != old.Source {
			var more []string
			m, more = f.move(m, old, in)
			remarks = append(remarks, more...)
		}
		in.Masks = append(in.Masks, m)
		unread = slices.DeleteFunc(unread, func(name string) bool { return name == m.Name })
	}
	read, more, err := in.LoadMasks(unread...)
	for _, m := range read {
		f[in.Recipe.Get(recipes.MaskKey(m.Name))] = true
	}
	in.Masks = append(in.Masks, read...)
	slices.SortFunc(in.Masks, func(a, b sim.Mask) int {
		return slices.Index(names, a.Name) - slices.Index(names, b.Name)
	})
	return in, append(remarks, more...), err
}

// move lays a mask over another source. One that does not fit is black, as it must not keep the source from opening.
func (f MaskFiles) move(m sim.Mask, old, in Input) (_ sim.Mask, remarks []string) {
	moved, err := in.carryMask(m, old)
	if moved != m {
		remarks = []string{"the " + m.Name +
			" mask stays on the ground that it covered, and is black beyond that until its file is read again"}
	}
	// The image in memory is only the part that the old source needed, so the file is better if it can be read.
	if f[in.Recipe.Get(recipes.MaskKey(m.Name))] {
		if read, inferred, _ := readMasks(in.Recipe, m.Name); read != nil {
			var placed []sim.Mask
			placed, remarks, err = in.placeMasks(read)
			if err == nil {
				return placed[0], append(inferred, remarks...)
			}
		}
	}
	if err != nil {
		black := &sim.Heightmap{Width: 1, Height: 1, Values: []float32{0}}
		return sim.Mask{Name: m.Name, Image: black}, []string{err.Error()}
	}
	return moved, remarks
}

func (in Input) maskTarget() mask.Source {
	if in.Source == nil {
		return mask.Source{}
	}
	options := recipes.ImportOf(in.Recipe)
	return mask.Source{Map: grid.Map(*in.Source), Crop: options.Crop, Flip: options.Flip}
}

func (in Input) maskError(name string, err error) error {
	return fmt.Errorf("the %s mask: %s: %w", name, in.Recipe.Get(recipes.MaskKey(name)), err)
}

func maskOf(name string, placed mask.Placed) sim.Mask {
	return sim.Mask{Name: name, Image: (*sim.Heightmap)(&placed.Map), Extent: sim.Extent(placed.Extent)}
}

func aboutMask(name string, remarks []string) (named []string) {
	for _, remark := range remarks {
		named = append(named, fmt.Sprintf("the %s mask: %s", name, remark))
	}
	return named
}
