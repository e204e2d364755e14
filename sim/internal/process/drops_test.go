package process

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestACrowdSharesACellInWholeParts(t *testing.T) {
	for crowd := int32(1); crowd < 2*Jammed; crowd++ {
		want := float32(1<<CellBits/crowd) / (1 << CellBits)
		if crowd >= Jammed {
			want = 0
		}
		if got := CrowdShare(crowd); got != want {
			t.Errorf("each of %d gets %v, want %v", crowd, got, want)
		}
	}
}

func TestBelowIsTheHighHalfOfTheProduct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		for _, number := range []uint32{0, math.MaxUint32, random.Uint32()} {
			for _, limit := range []int32{1, math.MaxInt32, random.Int32()} {
				if got, want := Below(number, limit), int32(uint64(number)*uint64(limit)>>32); got != want {
					t.Fatalf("%d scaled to %d is %d, want %d", number, limit, got, want)
				}
			}
		}
	}
}
