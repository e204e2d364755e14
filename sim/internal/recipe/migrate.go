package recipe

import (
	"fmt"
	"math"
	"strconv"
)

// version is the newest version of the format.
const version = 2

// migrations[n] turns the tables of version n into those of the next.
// A version that only adds keys and words, as 2 does, needs none.
var migrations = map[int]func(top table){}

// migrate takes the version from a recipe's tables, and brings them to the newest form, which is all that the rest
// of Gully knows. A recipe that states no version is version 1.
func migrate(top table) error {
	stated, ok := top.take("version")
	if !ok {
		stated = 1
	}
	number, _ := strconv.ParseFloat(fmt.Sprint(stated), 64)
	switch {
	case number > version:
		return fmt.Errorf("the recipe is version %v, and this Gully reads up to version %d; update Gully",
			stated, version)
	case number < 1 || number != math.Trunc(number):
		return fmt.Errorf("there is no version %.40q of recipes; write version = %d", fmt.Sprint(stated), version)
	}
	for from := int(number); from < version; from++ {
		if step := migrations[from]; step != nil {
			step(top)
		}
	}
	return nil
}
