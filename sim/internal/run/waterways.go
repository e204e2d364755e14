package run

type waterways struct{}

func (r *Run) beginWaterways()              {}
func (r *Run) guideWaterways(endsPass bool) {}
