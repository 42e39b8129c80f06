# From the top of the checkout: docker build -f deploy/cluster/Dockerfile -t registry.example/fridge:1 .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o /fridge ./cmd/fridge

FROM scratch
COPY --from=build /fridge /fridge
USER 65532:65532
ENTRYPOINT ["/fridge"]
CMD ["fleet", "manager"]
