package sim

import (
	"reflect"
	"testing"

	"github.com/gully/gully/sim/internal/stroke"
)

func TestAPublicStrokeHasTheLayoutOfTheEnginesOwn(t *testing.T) {
	for public, own := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[Stroke](): reflect.TypeFor[stroke.Stroke](),
		reflect.TypeFor[Dab]():    reflect.TypeFor[stroke.Dab](),
	} {
		if public.NumField() != own.NumField() {
			t.Fatalf("%v and %v have other fields", public, own)
		}
		for i := range public.NumField() {
			a, b := public.Field(i), own.Field(i)
			if a.Name != b.Name || a.Tag != b.Tag || a.Offset != b.Offset || a.Type.Kind() != b.Type.Kind() {
				t.Errorf("%v has %+v where %v has %+v", public, a, own, b)
			}
		}
	}
}
