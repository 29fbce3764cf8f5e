package advice

import "strings"

// Question is the error for input that can be meant in several ways. Adding the settings of one choice answers it.
type Question struct {
	Text    *Message
	Choices []Choice // the likeliest first
}

// Choice is one answer to a [Question].
type Choice struct {
	Settings []Setting
	Meaning  string // what follows from it, in a few words
}

// Choose returns the choice that one setting makes.
func Choose(name, value, meaning string) Choice { return Choice{[]Setting{{name, value}}, meaning} }

// Ask returns a question.
func Ask(text *Message, choices ...Choice) *Question { return &Question{text, choices} }

// Error returns the question, followed by its choices.
func (q *Question) Error() string { return q.Unwrap().Error() }

// Unwrap returns the question and its choices as one message, for a front end that does not ask.
func (q *Question) Unwrap() error {
	var formats []string
	args := []any{q.Text}
	for _, choice := range q.Choices {
		formats = append(formats, strings.TrimSpace(strings.Repeat("%s ", len(choice.Settings))))
		for _, setting := range choice.Settings {
			args = append(args, setting)
		}
	}
	return Newf("%s Choose "+strings.Join(formats, ", or "), args...)
}
