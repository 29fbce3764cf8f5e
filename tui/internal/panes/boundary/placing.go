package boundary

import (
	"fmt"

	"kernellab/internal/base/format"
)

func (r *result) title() string {
	switch {
	case r.InComponents:
		return "Decision regions, along two kernel components"
	case r.Plane == nil:
		return "Decision regions, by decision values"
	case r.Held() != "":
		return fmt.Sprintf("Decision regions, a slice of %d dimensions", r.Data.Train.Points().Dim)
	}
	return "Decision regions"
}

// placingNotice says how points with many features are placed, and how far the picture can be trusted.
func (r *result) placingNotice(wrong int) string {
	mistakes := fmt.Sprintf("The model gets all %s right.", format.Count(len(r.Predicted)))
	if wrong > 0 {
		mistakes = fmt.Sprintf("The model gets %s of %s wrong (✗).", format.Count(wrong), format.Count(len(r.Predicted)))
	}
	switch {
	case r.InComponents:
		return fmt.Sprintf("This is a slice of the feature space, where %s. %s", r.faithfulness("every"), mistakes)
	case r.Held() != "":
		return r.sliceNotice() + " " + mistakes
	case len(r.Data.Train.Classes) == 2:
		return "Across is f(x), from all the features, so each point lies on the side where the model puts it. " + mistakes
	}
	return fmt.Sprintf("%s. %s", r.faithfulness("Every"), mistakes)
}

// faithfulness says how many points are drawn where the model puts them.
func (r *result) faithfulness(every string) string {
	const where = " drawn in the region of the class that the model predicts"
	if r.Agreement == 1 {
		return every + " point is" + where
	}
	return format.Percent(r.Agreement) + " of the points are" + where
}

func (r *result) sliceNotice() string {
	return fmt.Sprintf("In this slice %s, and %s.", r.Held(), r.faithfulness("every"))
}
