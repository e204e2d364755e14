package sim

import "github.com/gully/gully/internal/field"

// Layers lists the maps that a snapshot can have beside its heights. All are in metres.
//
//   - sediment: the depth of loose material on the bedrock
//   - water: its depth, the sea included
//   - wear, deposit: the net fall and rise of the ground in each turn of a stage, without uplift, added up. From coarse to fine,
//     wear is net of refilling and deposit is what has stayed, and both are spread as in the smallest preview
//   - flow: the area that drains through each metre of width, as the mean of the turns in which water ran
//   - change: the heights less those that the run began with, as they have been sculpted since
func Layers() (names []string) {
	for _, f := range field.Layers() {
		names = append(names, f.Name)
	}
	return names
}
