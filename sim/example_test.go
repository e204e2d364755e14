package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gully/gully/sim"
)

// A 20 m cliff slumps to a slope of 45°.
func Example() {
	cliff := &sim.Heightmap{Width: 64, Height: 16, CellSize: 1, Values: make([]float32, 64*16)}
	for i := range cliff.Values {
		if i%64 < 32 {
			cliff.Values[i] = 20
		}
	}
	recipe, err := sim.ParseRecipe([]byte(`
		terrain.edges = "closed"
		stage = [{process = "thermal", angle = 45, iterations = 5000}]`))
	if err != nil {
		log.Panic(err)
	}

	engine, err := sim.NewEngine(sim.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer engine.Close()
	if err := engine.Start(recipe, cliff); err != nil {
		log.Panic(err)
	}
	if err := engine.Advance(context.Background(), 1); err != nil {
		log.Panic(err)
	}
	result, err := engine.Snapshot()
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%.1f\n", result.Heightmap().Values[30:34])
	// Output: [11.5 10.5 9.5 8.5]
}
