package document

import (
	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
)

// Names that have moved, until app uses them in their new places.
type (
	Arrangement = recipes.Arrangement
	Outline     = recipes.Outline
	Preset      = recipes.Preset
	Plan        = job.Plan
	Sizes       = job.Sizes
)

const (
	MoveUp            = recipes.MoveUp
	MoveDown          = recipes.MoveDown
	Duplicate         = recipes.Duplicate
	Remove            = recipes.Remove
	GroupWithPrevious = recipes.GroupWithPrevious
	GroupWithNext     = recipes.GroupWithNext
	LeaveGroup        = recipes.LeaveGroup
	Ungroup           = recipes.Ungroup
	DefaultPreview    = job.DefaultPreview
	FullPreview       = job.FullPreview
	DefaultBudget     = history.DefaultBudget
)

var (
	Stages          = recipes.Stages
	IsOn            = recipes.IsOn
	IsPlain         = recipes.IsPlain
	Title           = recipes.Title
	BuiltInPresets  = recipes.BuiltInPresets
	OwnPresets      = recipes.OwnPresets
	FindPreset      = recipes.FindPreset
	SavePreset      = recipes.SavePreset
	DescribeBackend = job.DescribeBackend
)
