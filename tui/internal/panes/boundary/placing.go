package boundary

import (
	"fmt"

	"kernellab/internal/format"
)

func (r *result) title() string {
	switch {
	case r.InComponents:
		return "Decision regions, along two kernel components"
	case r.Plane == nil:
		return "Decision regions, by decision values"
	case r.Held() != "":
		return fmt.Sprintf("Decision regions, a slice of %d dimensions", r.Data.Train.X.Dim)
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
		return fmt.Sprintf("This is a slice of the feature space, where %s of the points lie in the region of the model's answer. %s", format.Percent(r.Faithful), mistakes)
	case r.Held() != "":
		return r.sliceNotice() + " " + mistakes
	case len(r.Data.Train.Classes) == 2:
		return "Across is f(x), from all the features, so each point lies on the side where the model puts it. " + mistakes
	}
	return fmt.Sprintf("%s of the points lie in the sector that wins their vote. Near an edge or the middle, the vote is close. %s", format.Percent(r.Faithful), mistakes)
}

func (r *result) sliceNotice() string {
	return fmt.Sprintf("In this slice %s, and %s of the points lie in the region of the model's answer.", r.Held(), format.Percent(r.Faithful))
}
