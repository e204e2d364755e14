package tiff

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/format/geo"
)

// EPSG's codes of units.
const (
	metre      = 9001
	foot       = 9002
	surveyFoot = 9003
)

// unitSizes are in metres. Beside the feet are the links, yards and chains of old national grids.
var unitSizes = map[int]float64{
	metre: 1, foot: geo.Foot, surveyFoot: geo.SurveyFoot, 1025: 0.001, 1033: 0.01,
	9014: 1.8288, 9030: 1852, 9031: 1.0000135965, 9036: 1000,
	9005: 0.3047972654, 9041: 0.3047994715, 9094: 0.3047997102, 9095: 0.3048007491, 9039: 0.2011661952, 9098: 0.201168,
	9037: 0.9143917962, 9040: 0.9143984146, 9084: 0.9143985307, 9096: 0.9144,
	9042: 20.11676512, 9062: 20.11678249, 9301: 20.116756,
}

// projectedUnits lists by unit the projected systems of EPSG that are not in metres, since GeoTIFF 1.1 leaves the
// unit's key out. a-b is a range, and a:b is every other code of one.
var projectedUnits = map[int]string{
	foot: `2222-2224 2251-2253 2256 2265-2266 2269-2270 2273 2280-2282 2867-2869 2896-2898 2901 2909-2910
		2913-2914 2921-2923 2992:2994 3080 3359:3361 3479:3483 3588:3590 3593 3605 3634:3636 3644:3648 3656 3676 3679
		3682 5588 6128-6129 6141 6391 6405:6409 6494:6496 6499 6515 6545:6547 6557:6561 6570 6785:6863 6868 6885:6887
		7119-7127 8065-8068 8312:8348 20050`,
	surveyFoot: `2155 2194 2204 2225-2250 2254-2255 2257-2264 2267-2268 2271-2272 2274-2279 2283-2289 2870-2895
		2899-2900 2902-2908 2911-2912 2915-2920 2924-2930 2964-2968 3089:3091 3102 3363:3365 3404 3417-3438 3441-3446
		3451-3459 3485:3487 3490:3512 3515:3553 3560-3570 3582:3586 3598:3600 3608:3632 3640:3642 3650:3654 3658:3664
		3668:3674 3677 3680 3683 3686:3692 3696:3700 3728-3739 3753-3760 3991-3992 4217 4399-4413 4418-4433 4438-4439
		4455-4457 5623-5625 5646 5654-5655 6200-6202 6411:6413 6416:6438 6441:6479 6484:6492 6501:6507 6510 6517:6543
		6549:6555 6563:6565 6568 6572:6578 6582:6590 6593:6609 6612:6618 6625-6627 6633 6880 6923:6925 6966 6997
		7057-7070 7128 7132 7258:7370 7587-7645 8035-8036 8091:8093 8096:8172 8177 8180:8182 8185 8189 8193 8197
		8200:8210 8213 8216 8220 8224:8226 8380:8384 8387 8518-8529 8531:8533 8534-8536 8538-8540 9748-9749
		26729-26760 26766-26787 26791-26799 26801-26803 26811-26813 26847-26870 32001-32003 32005-32031 32033-32058
		32064-32067 32074-32077 32099 32164-32167 32664-32667`,
	9005: "2314 3407 5589 24100", 9036: "22300", 9037: "5472", 9039: "2066 30200", 9040: "27291-27292", 9041: "29872",
	9042: "29871", 9062: "24571", 9084: "24370-24374 24382", 9094: "2136 2159-2160", 9098: "3139-3140", 9301: "3167",
}

// The codes between these two are newer than the lists here.
const lastKnownCode, firstOldCode = 9977, 20000

// verticalsInFeet gives the unit of each such vertical system, and its twin in metres if it has one.
var verticalsInFeet = map[int]struct{ unit, twin int }{
	5614: {foot, 0}, 6130: {foot, 0}, 6131: {foot, 0}, 6132: {foot, 0},
	8050: {foot, 5714}, 8051: {foot, 5715}, 8228: {foot, 5703}, 8897: {foot, 0},
	5702: {surveyFoot, 7968}, 6358: {surveyFoot, 6357}, 6359: {surveyFoot, 0},
	6360: {surveyFoot, 5703}, 8052: {surveyFoot, 5714}, 8053: {surveyFoot, 5715},
	5754: {9095, 0},
}

var citedUnit = regexp.MustCompile(`PROJECTION\[.*?UNIT\["[^"]*", *([0-9.]+)`)

// linearUnit is that of the ground, in metres. It is 1 if it is not known.
func (k geoKeys) linearUnit() (metres float64, known bool) {
	if size := unitSizes[k.code(keyLinearUnit)]; size != 0 {
		return size, true
	}
	size := k.number(keyLinearSize)
	if match := citedUnit.FindStringSubmatch(k.citation()); size == 0 && match != nil {
		size, _ = parseNumber(match[1])
	}
	if size > 1e-6 && size < 1e6 {
		return size, true
	}
	code := k.code(keyProjected)
	for unit, codes := range projectedUnits {
		if slices.ContainsFunc(strings.Fields(codes), func(run string) bool { return covers(run, code) }) {
			return unitSizes[unit], true
		}
	}
	return 1, code > 0 && code <= lastKnownCode || code >= firstOldCode && code < userDefined
}

func covers(run string, code int) bool {
	ends := strings.FieldsFunc(run, func(r rune) bool { return r == '-' || r == ':' })
	first, _ := strconv.Atoi(ends[0])
	last, _ := strconv.Atoi(ends[len(ends)-1])
	return code >= first && code <= last && (!strings.Contains(run, ":") || (code-first)%2 == 0)
}

// verticalUnit is what the vertical system implies, in metres, or 0.
func (k geoKeys) verticalUnit() float64 {
	code := k.code(keyVertical)
	if system, ok := verticalsInFeet[code]; ok {
		return unitSizes[system.unit]
	}
	if code > 0 && code <= lastKnownCode {
		return 1
	}
	return 0
}
