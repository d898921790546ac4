import re
from typing import Annotated, Any

from fastapi import BackgroundTasks, Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from blogagent.db import Database
from blogagent.errors import BlogError, Conflict, NotFound, TryLater, Unauthenticated
from blogagent.schemas.signin import PasswordChange, Welcome
from blogagent.services.changes import change
from blogagent.services.mail import setup
from blogagent.services.people import mailed_links, signin
from blogagent.services.site import settings as site_settings
from blogagent.web.console.guard import screen
from blogagent.web.console.rendering import render
from blogagent.web.console.visit import COOKIE, Here, Outcome, done, filled
from blogagent.web.deps import Db
from blogagent.web.problems import status_of

router = screen()
Typed = Annotated[str, Form()]


@router.get("/signin")
def sign_in_page(db: Db) -> Response:
    return _page(db, "signin.html", None, email="")


@router.post("/signin")
def sign_in(request: Request, db: Db, email: Typed = "", password: Typed = "", next: str = "") -> Response:
    try:
        with db.write("sign in") as session:
            attempt = signin.begin_attempt(session, email, _client_of(request))
        attempt = attempt.check(password)
        with db.write() as session:
            secret = signin.sign_in(session, attempt)
    except BlogError as error:
        return _page(db, "signin.html", error, email=email)
    return _enter(request, secret, next if re.fullmatch(r"/admin([/?][!-~]*)?", next) else "/admin")


@router.get("/forgot")
def forgot_page(db: Db) -> Response:
    return _page(db, "forgot.html", None, email="", asked=False)


@router.post("/forgot")
def forgot(request: Request, db: Db, afterwards: BackgroundTasks, email: Typed = "") -> Response:
    """The account is looked up after the answer has gone, so that not even its timing tells of one."""

    def send() -> None:
        with db.write() as session:
            mailed_links.send_reset(session, address)

    try:
        with db.write("sign in") as session:
            if setup.why_off(session):
                raise Conflict("This blog sends no mail. Ask an admin for a one-time link.")
            address = signin.begin_reset(session, email, _client_of(request))
    except BlogError as error:
        return _page(db, "forgot.html", error, email=email, asked=False)
    afterwards.add_task(send)
    return _page(db, "forgot.html", None, asked=True)


@router.get("/link/{secret}")
def link_page(secret: str, db: Db) -> Response:
    return _link_page(db, secret, None, {"name": "", "email": ""})


@router.post("/link/{secret}")
def use_link(
    secret: str,
    request: Request,
    db: Db,
    name: Typed = "",
    email: Typed = "",
    password: Typed = "",
    skip: Typed = "",
) -> Response:
    try:
        given = Welcome() if skip else filled(Welcome, name=name, email=email, password=password)
        with db.read() as session:
            actor = signin.link_actor(session, secret)
        with change(db, actor) as write:
            session_secret = signin.use_link(write.session, secret, given)
        return _enter(request, session_secret, "/admin")
    except BlogError as error:
        return _link_page(db, secret, error, {"name": name, "email": email})


@router.post("/signout")
def sign_out(here: Here, response: Response) -> Outcome:
    with here.db.write() as session:
        signin.sign_out(session, here.request.cookies[COOKIE])
    response.delete_cookie(COOKIE, path="/admin")
    return Outcome(location="/admin/signin")


@router.post("/password")
def change_password(body: PasswordChange, here: Here, response: Response) -> Outcome:
    with here.db.write("sign in") as session:
        attempt = signin.begin_password_change(session, here.actor, _client_of(here.request))
    attempt = attempt.check(body.current)
    with here.db.write() as session:
        secret = signin.change_password(session, attempt, body.password)
    _keep_session(here.request, response, secret)
    words = "Your password is set, and your other devices are signed out."
    return done(words + " Your tokens are revoked." * bool(attempt.digest), f"/admin/people/{here.actor.id}")


def _enter(request: Request, secret: str, location: str) -> Response:
    response = RedirectResponse(location, 303)
    _keep_session(request, response, secret)
    return response


def _keep_session(request: Request, response: Response, secret: str) -> None:
    # A proxy that ends TLS may not say so, but the browser's Origin does.
    seen = request.url.scheme, request.headers.get("x-forwarded-proto", ""), request.headers.get("origin", "")
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(signin.SESSION_LIFE.total_seconds()),
        path="/admin",
        secure=any(text.startswith("https") for text in seen),
        httponly=True,
        samesite="lax",
    )


def _client_of(request: Request) -> str:
    return request.client.host if request.client else ""


def _link_page(db: Database, secret: str, error: BlogError | None, typed: dict[str, str]) -> Response:
    try:
        with db.read() as session:
            link = signin.read_link(session, secret)
    except (NotFound, Unauthenticated) as dead:
        return _page(db, "signin.html", dead, email="", dead_link=True)
    return _page(db, "link.html", error, link=link, typed=typed)


def _page(db: Database, template: str, error: BlogError | None, **values: Any) -> Response:
    with db.read() as session:
        values |= {"blog": site_settings.get_site(session), "sends_mail": not setup.why_off(session)}
    html = render(template, error=str(error or ""), **values)
    headers = {"Retry-After": str(error.retry_after)} if isinstance(error, TryLater) else None
    return HTMLResponse(html, status_of(error) if error else 200, headers)
