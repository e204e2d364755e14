package text

import "testing"

func TestAByteOrderMarkSelectsTheEncoding(t *testing.T) {
	for data, want := range map[string]string{
		"côte": "côte", "\ufeffcôte": "côte", "\xff\xfec\x00\xf4\x00": "cô", "\xfe\xff\x00c\x00\xf4": "cô", "c\xf4": "c\xf4", "": "",
	} {
		if got, err := Decode([]byte(data)); string(got) != want || err != nil {
			t.Errorf("%q gives %q, %v", data, got, err)
		}
	}
}
