package slide

// face lies between a cell a and the cell b east or south of it, in some array. before and after lead from either cell
// to its neighbours along the face.
type face struct{ a, b, before, after int }

// westAndNorth returns those faces of a cell, given the ways to the cells above and below it.
func westAndNorth(cell, up, down int) [2]face {
	return [2]face{{cell - 1, cell, up, down}, {cell + up, cell, -1, 1}}
}

func eastAndSouth(cell, up, down int) [2]face {
	return [2]face{{cell, cell + 1, up, down}, {cell, cell + down, -1, 1}}
}

// slope is the difference across a face, and the square of the full gradient there.
type slope struct{ drop, square float32 }

// slopeOf takes the difference across a face, and the sum of its two cells' central differences along it.
func slopeOf(drop, along float32) slope {
	tilt := along * 0.25
	return slope{drop, float32(drop*drop) + float32(tilt*tilt)}
}

// pair is two faces of a cell. The laws take both at once, as a processor is quicker at two roots and then two
// quotients than at each in turn.
type pair [2]slope

// ofDonor picks the value of the higher of a face's cells.
func (s slope) ofDonor(ofA, ofB float32) float32 {
	if s.drop < 0 {
		return ofB
	}
	return ofA
}

func heightSlopes(v []int32, faces [2]face) (p pair) {
	for i, f := range faces {
		along := v[f.a+f.before] - v[f.a+f.after] + v[f.b+f.before] - v[f.b+f.after]
		p[i] = slopeOf(float32(v[f.a]-v[f.b]), float32(along))
	}
	return p
}

func slopes(v []float32, faces [2]face) (p pair) {
	for i, f := range faces {
		p[i] = slopeOf(v[f.a]-v[f.b], (v[f.a+f.before]-v[f.a+f.after])+(v[f.b+f.before]-v[f.b+f.after]))
	}
	return p
}

// patch is the values of a cell and of its neighbours, row by row.
type patch [9]float32

// slopes takes faces within the patch.
func (v *patch) slopes(faces [2]face) (p pair) {
	for i, f := range faces {
		p[i] = slopeOf(v[f.a]-v[f.b], (v[f.a+f.before]-v[f.a+f.after])+(v[f.b+f.before]-v[f.b+f.after]))
	}
	return p
}
