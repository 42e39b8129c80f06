package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var errNoSuchPath = refusal(http.StatusNotFound, "the server could not find the requested resource")

func refusal(code int32, format string, arguments ...any) error {
	reasons := map[int32]metav1.StatusReason{
		http.StatusBadRequest:           metav1.StatusReasonBadRequest,
		http.StatusNotFound:             metav1.StatusReasonNotFound,
		http.StatusMethodNotAllowed:     metav1.StatusReasonMethodNotAllowed,
		http.StatusNotAcceptable:        metav1.StatusReasonNotAcceptable,
		http.StatusUnsupportedMediaType: metav1.StatusReasonUnsupportedMediaType,
		http.StatusUnprocessableEntity:  metav1.StatusReasonInvalid,
	}
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: code, Reason: reasons[code], Message: fmt.Sprintf(format, arguments...),
	}}
}

func badRequest(format string, arguments ...any) error {
	return refusal(http.StatusBadRequest, format, arguments...)
}

var statusType = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}

func statusOf(err error) metav1.Status {
	var known apierrors.APIStatus
	if !errors.As(err, &known) {
		known = apierrors.NewInternalError(err)
	}
	status := known.Status()
	status.TypeMeta, status.Status = statusType, metav1.StatusFailure
	if status.Code < 400 || status.Code > 599 {
		status.Code = http.StatusInternalServerError
	}
	return status
}

func fail(w http.ResponseWriter, err error) {
	status := statusOf(err)
	if status.Details != nil && status.Details.RetryAfterSeconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(status.Details.RetryAfterSeconds)))
	}
	reply(w, int(status.Code), status)
}

func reply(w http.ResponseWriter, code int, document any) {
	data, err := json.Marshal(document)
	if err != nil {
		fail(w, err)
		return
	}
	out := begin(w, code)
	out.write(data, newline)
}

// warn adds a line that kubectl shows after "Warning:".
func warn(w http.ResponseWriter, text string) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.300s", text))
	w.Header().Add("Warning", `299 - "`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)+`"`)
}
