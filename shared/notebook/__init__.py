"""Read a notebook: its cells, which of them were handed out, and what the student wrote.

Nothing here runs code. A student's folder can be updated before any library is installed, so this
package runs on Python 3.10, and imports a library only when it meets a link or a picture.
"""
