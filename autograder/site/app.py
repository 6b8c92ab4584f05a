"""Put the class site together: its views, its guard, and its answer when something is wrong."""

from pathlib import Path

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from autograder.errors import FairlabError
from autograder.site import visit
from autograder.site.claims import Claims
from autograder.site.guard import guard
from autograder.site.queue import Orders
from autograder.site.rendering import STYLE
from autograder.site.templating import render
from autograder.site.views import holds, marking, progress, questions, similar, students

MAX_REQUEST_BYTES = 1_000_000


def create_app(folder: Path, token: str) -> Flask:
    app = Flask(__name__)
    app.config.update(FOLDER=folder, ORDERS=Orders(), CLAIMS=Claims(folder))
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    guard(app, token)
    for views in (progress, holds, marking, students, questions, similar):
        app.register_blueprint(views.routes)
    app.add_url_rule("/rendered.css", "style", lambda: Response(STYLE, mimetype="text/css"))
    app.add_url_rule("/name", "name", visit.give_name, methods=["POST"])
    app.add_url_rule("/section", "section", visit.choose_section, methods=["POST"])
    app.teardown_request(visit.close_record)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        return _problem(error.description or error.name, error.code or 500)

    @app.errorhandler(FairlabError)
    def invalid(error: FairlabError) -> ResponseReturnValue:
        return _problem(str(error), 400)

    @app.errorhandler(ValidationError)
    def malformed(error: ValidationError) -> ResponseReturnValue:
        first = error.errors()[0]
        why = first["msg"].removeprefix("Value error, ")
        return _problem(f"{' '.join(map(str, first['loc']))}: {why}.".lstrip(": "), 400)

    return app


def _problem(message: str, status: int) -> ResponseReturnValue:
    if request.method == "POST":
        return {"error": message}, status
    return render("problem.html", message=message), status
