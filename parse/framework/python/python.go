// Package python holds the frameworks of Python.
package python

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	packaging,
	flask,
	flaskRESTful,
	wtForms,
	fastAPI,
	starlette,
	django,
	djangoMiddleware,
	restFramework,
	ninja,
	aiohttp,
	sanic,
	bottle,
	tornado,
	connexion,
	click,
	typer,
	celery,
	dramatiq,
	mcp,
	lambda,
	graphene,
	grpc,
	requests,
	httpx,
	sqlAlchemy,
	pandas,
	pydantic,
}, servers, interpreters, escapers, testRunners, brokers, testClients, databases, processes, templates, formats, files, network)

const python fw.Words = "python"

// viewMethods are the handlers of a class-based view, in most frameworks.
const viewMethods fw.Words = "get=GET post=POST put=PUT patch=PATCH delete=DELETE head=HEAD options=OPTIONS"
